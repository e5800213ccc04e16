// Prints the command-line reference: `write-manual man` or `write-manual markdown`.
#include "Manual.h"

#include "dtiger/driver/Options.h"
#include "dtiger/support/ExitStatus.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace {

using namespace dtiger::manual;
using llvm::StringRef;

/// Starts with a character of no width, so that the line is never taken for a request.
std::string formatRoff(StringRef text) {
  std::string roff = "\\&";
  bool isLiteral = false;
  for (const char byte : text) {
    switch (byte) {
    case '`':
      isLiteral = !isLiteral;
      roff += isLiteral ? "\\fB" : "\\fR";
      break;
    case '-': roff += "\\-"; break;
    case '\'': roff += "\\(aq"; break;
    case '\\': roff += "\\e"; break;
    case '\n': roff += "\n\\&"; break;
    default: roff += byte;
    }
  }
  return roff;
}

void writeManPage(llvm::raw_ostream &out) {
  out << ".TH DTIGER 1 \"\" \"dtiger " DTIGER_VERSION "\"\n"
      << ".SH NAME\ndtiger \\- compile and run Tiger programs\n"
      << ".SH SYNOPSIS\n"
      << formatRoff(dtiger::usageLine) << '\n';
  for (const Section &section : getSections()) {
    out << ".SH " << StringRef(section.title).upper() << '\n';
    if (!section.paragraph.empty())
      out << formatRoff(section.paragraph) << '\n';
    for (const Entry &entry : section.entries)
      out << ".TP\n"
          << formatRoff('`' + entry.term + '`') << '\n'
          << formatRoff(entry.text) << '\n';
  }
}

std::string formatTableCell(StringRef text) {
  std::string cell;
  for (const char byte : text) {
    if (byte == '|')
      cell += '\\';
    cell += byte;
  }
  return cell;
}

void writeMarkdown(llvm::raw_ostream &out) {
  out << "<!-- Made by: build/bin/write-manual markdown > docs/command-line.md -->\n"
      << "# The command line\n\n```\n"
      << dtiger::usageLine << "\n```\n";
  for (const Section &section : getSections()) {
    out << "\n## " << section.title << "\n\n";
    if (!section.paragraph.empty())
      out << section.paragraph << "\n\n";
    out << "| " << section.termHeading << " | meaning |\n| --- | --- |\n";
    for (const Entry &entry : section.entries)
      out << "| `" << formatTableCell(entry.term) << "` | " << formatTableCell(entry.text)
          << " |\n";
  }
}

} // namespace

int main(int argc, char **argv) {
  const StringRef format = argc == 2 ? argv[1] : "";
  if (format == "man") {
    writeManPage(llvm::outs());
  } else if (format == "markdown") {
    writeMarkdown(llvm::outs());
  } else {
    llvm::errs() << "usage: write-manual man|markdown\n";
    return static_cast<int>(dtiger::ExitStatus::Usage);
  }
}

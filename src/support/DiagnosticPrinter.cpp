// Renders each diagnostic as a message line, its source line and a caret line under the range. The
// source line and the caret line are built together, one glyph at a time, so they stay aligned with
// tabs, wide characters and escaped bytes. At most `windowBytes` of a line are read, which bounds
// the cost of a diagnostic.
#include "dtiger/support/DiagnosticPrinter.h"

#include "DiagnosticJson.h"

#include "dtiger/support/Printable.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <utility>

namespace dtiger {
namespace {

using Color = llvm::raw_ostream::Colors;

constexpr size_t windowBytes = 120;
constexpr size_t bytesBeforeCaret = 50;
constexpr size_t tabWidth = 8;

Color getSeverityColor(Severity severity) {
  switch (severity) {
  case Severity::Error: return Color::RED;
  case Severity::Warning: return Color::MAGENTA;
  case Severity::Note: return Color::CYAN;
  }
  std::unreachable();
}

struct Snippet {
  std::string line;
  std::string caretLine; ///< Spaces, then `^~~~`.
};

/// Builds the snippet for `line`, with the bytes from `begin` to `end` underlined.
Snippet buildSnippet(llvm::StringRef line, size_t begin, size_t end) {
  size_t offset = 0;
  if (line.size() > windowBytes && begin > bytesBeforeCaret)
    offset = std::min(begin - bytesBeforeCaret, line.size() - windowBytes);
  auto isContinuationByte = [](char byte) { return (byte & 0xC0) == 0x80; };
  while (offset != 0 && offset < begin && isContinuationByte(line[offset]))
    ++offset;

  Snippet snippet;
  if (offset != 0)
    snippet = {"...", "   "};
  bool hasCaret = false;
  for (size_t windowEnd = std::min(line.size(), offset + windowBytes); offset < windowEnd;) {
    Glyph glyph = getFirstGlyph(line.drop_front(offset));
    if (line[offset] == '\t') {
      glyph.width = tabWidth - snippet.caretLine.size() % tabWidth;
      glyph.text.assign(glyph.width, ' ');
    }
    snippet.line += glyph.text;
    size_t column = snippet.caretLine.size();
    snippet.caretLine.append(glyph.width, offset >= begin && offset < end ? '~' : ' ');
    if (offset >= begin && !hasCaret && glyph.width != 0) {
      snippet.caretLine[column] = '^';
      hasCaret = true;
    }
    offset += glyph.byteCount;
  }
  if (offset < line.size())
    snippet.line += "...";
  if (!hasCaret)
    snippet.caretLine += '^';
  snippet.caretLine.erase(snippet.caretLine.find_last_not_of(' ') + 1);
  return snippet;
}

class TextPrinter {
public:
  TextPrinter(const SourceManager &sources, llvm::StringRef programName, llvm::raw_ostream &out)
      : sources(sources), programName(programName), out(out) {}

  void printDiagnostic(const Diagnostic &diagnostic) {
    printMessageWithSnippet(diagnostic, diagnostic.severity, diagnostic.fixIt);
    for (const DiagnosticMessage &note : diagnostic.notes) {
      // The source line of a note with the diagnostic's range has already been printed.
      if (note.range == diagnostic.range)
        printMessageLine(note, Severity::Note);
      else
        printMessageWithSnippet(note, Severity::Note, diagnostic.fixIt);
    }
  }

private:
  void printMessageLine(const DiagnosticMessage &message, Severity severity) {
    out.changeColor(Color::SAVEDCOLOR, /*Bold=*/true);
    if (message.range.begin.isValid()) {
      auto [file, line, column] = sources.getPosition(message.range.begin);
      out << escapeUnprintable(file->getPath()) << ':' << line << ':' << column << ": ";
    } else {
      out << programName << ": ";
    }
    out.changeColor(getSeverityColor(severity), /*Bold=*/true) << getSeverityName(severity) << ": ";
    out.resetColor();
    if (severity != Severity::Note)
      out.changeColor(Color::SAVEDCOLOR, /*Bold=*/true);
    out << escapeUnprintable(message.text);
    out.resetColor() << '\n';
  }

  void printMessageWithSnippet(const DiagnosticMessage &message, Severity severity,
                               const std::optional<FixItHint> &fixIt) {
    printMessageLine(message, severity);
    auto [begin, end] = message.range;
    if (!begin.isValid())
      return;
    auto [file, line, column] = sources.getPosition(begin);
    Snippet snippet =
        buildSnippet(file->getLineText(line), column - 1, column - 1 + (end.offset - begin.offset));
    unsigned gutterWidth = std::max<size_t>(5, std::to_string(line).size());
    auto printAnnotation = [&](llvm::StringRef text) {
      out.indent(gutterWidth) << " | ";
      out.changeColor(Color::GREEN, /*Bold=*/true) << text;
      out.resetColor() << '\n';
    };
    out << llvm::format_decimal(line, gutterWidth) << " | " << snippet.line << '\n';
    printAnnotation(snippet.caretLine);
    if (fixIt && fixIt->range.begin == begin && !fixIt->replacement.empty() &&
        fixIt->replacement.size() < windowBytes)
      printAnnotation(std::string(snippet.caretLine.find('^'), ' ') +
                      escapeUnprintable(fixIt->replacement));
  }

  const SourceManager &sources;
  llvm::StringRef programName;
  llvm::raw_ostream &out;
};

} // namespace

DiagnosticFormat getDefaultDiagnosticFormat() {
  using llvm::sys::Process;
  return Process::GetEnv("NO_COLOR").value_or("").empty() && Process::StandardErrHasColors()
             ? DiagnosticFormat::ColoredText
             : DiagnosticFormat::Text;
}

void printDiagnostics(llvm::ArrayRef<Diagnostic> diagnostics, const SourceManager &sources,
                      DiagnosticFormat format, llvm::raw_ostream &out,
                      llvm::StringRef programName) {
  for (const Diagnostic &diagnostic : diagnostics) {
    // Standard error is unbuffered; a single write prevents parallel compilers from interleaving
    // their output.
    std::string text;
    llvm::raw_string_ostream buffer(text);
    if (format == DiagnosticFormat::Json) {
      printDiagnosticAsJson(diagnostic, sources, buffer);
      buffer << '\n';
    } else {
      buffer.enable_colors(format == DiagnosticFormat::ColoredText);
      TextPrinter(sources, programName, buffer).printDiagnostic(diagnostic);
    }
    out << text;
  }
}

} // namespace dtiger

// Prints a diagnostic as one object with LLVM's JSON writer. JSON must be valid UTF-8, so invalid
// sequences in paths and source text are replaced.
#include "DiagnosticJson.h"

#include "dtiger/support/Printable.h"

#include "llvm/Support/JSON.h"

namespace dtiger {
namespace {

class JsonPrinter {
public:
  JsonPrinter(const SourceManager &sources, llvm::raw_ostream &out) : sources(sources), json(out) {}

  void printDiagnostic(const Diagnostic &diagnostic) {
    json.object([&] {
      printMessage(diagnostic, diagnostic.severity);
      json.attributeArray("notes", [&] {
        for (const DiagnosticMessage &note : diagnostic.notes)
          json.object([&] { printMessage(note, Severity::Note); });
      });
      if (const std::optional<FixItHint> &fixIt = diagnostic.fixIt)
        json.attributeObject("fix", [&] {
          printRange(fixIt->range);
          json.attribute("replacement", repairUtf8(fixIt->replacement));
        });
    });
  }

private:
  static std::string repairUtf8(llvm::StringRef text) {
    return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  }

  void printMessage(const DiagnosticMessage &message, Severity severity) {
    json.attribute("name", getDiagnosticName(message.id));
    json.attribute("severity", getSeverityName(severity));
    printRange(message.range);
    json.attribute("message", escapeUnprintable(message.text));
  }

  void printRange(SourceRange range) {
    if (!range.begin.isValid()) {
      json.attribute("range", nullptr);
      return;
    }
    json.attributeObject("range", [&] {
      json.attribute("file", repairUtf8(sources.getPosition(range.begin).file->getPath()));
      printPosition("begin", sources.getPosition(range.begin));
      printPosition("end", sources.getPosition(range.end));
    });
  }

  void printPosition(llvm::StringRef key, Position position) {
    json.attributeObject(key, [&] {
      json.attribute("line", position.line);
      json.attribute("column", position.column);
    });
  }

  const SourceManager &sources;
  llvm::json::OStream json;
};

} // namespace

void printDiagnosticAsJson(const Diagnostic &diagnostic, const SourceManager &sources,
                           llvm::raw_ostream &out) {
  JsonPrinter(sources, out).printDiagnostic(diagnostic);
}

} // namespace dtiger

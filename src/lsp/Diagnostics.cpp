// Converts the compiler's diagnostics: notes become related information, and fix-it hints become
// quick fixes.
#include "Requests.h"

#include "dtiger/ide/Annotations.h"
#include "dtiger/support/Printable.h"

#include "llvm/Support/FormatVariadic.h"

namespace dtiger::lsp {
namespace {

void writeDiagnostic(const Session &session, const ide::AnalyzedFile &document,
                     PositionMapper &mapper, const ide::FileDiagnostic &entry, json::OStream &out) {
  const Diagnostic &diagnostic = *entry.diagnostic;
  const ide::Analysis &analysis = *document.analysis;
  // The compiler reports these only with -Wall. An editor dims their text instead.
  const bool isDeadCode = llvm::is_contained(
      {DiagID::UnusedVariable, DiagID::UnusedFunction, DiagID::UnreachableCode}, diagnostic.id);
  using enum protocol::DiagnosticSeverity;
  const auto warningSeverity = isDeadCode ? Hint : Warning;
  std::string message =
      (entry.isInImport ? "in the imported file: " : "") + escapeUnprintable(diagnostic.text);

  std::vector<const DiagnosticMessage *> relatedMessages;
  if (entry.isInImport)
    relatedMessages.push_back(&diagnostic);
  for (const DiagnosticMessage &note : diagnostic.notes) {
    if (!note.range.begin.isValid())
      message += "\nnote: " + escapeUnprintable(note.text);
    else if (!entry.isInImport || note.id != DiagID::ImportedHere)
      relatedMessages.push_back(&note);
  }
  out.object([&] {
    mapper.writeRange(out, "range", entry.range);
    out.attribute(
        "severity",
        std::to_underlying(diagnostic.severity == Severity::Error ? Error : warningSeverity));
    out.attribute("source", "dtiger");
    out.attribute("code", getDiagnosticName(diagnostic.id));
    out.attribute("message", message);
    if (isDeadCode)
      out.attribute("tags", json::Array{protocol::DiagnosticTag::Unnecessary});
    out.attributeArray("relatedInformation", [&] {
      for (const DiagnosticMessage *related : relatedMessages)
        out.object([&] {
          out.attributeObject("location", [&] {
            session.writeLocation(out, analysis,
                                  ide::getFileRange(analysis.getSources(), related->range));
          });
          out.attribute("message", escapeUnprintable(related->text));
        });
    });
  });
}

std::string getFixTitle(llvm::StringRef oldText, llvm::StringRef newText) {
  const std::string removed = escapeUnprintable(oldText.trim());
  const std::string inserted = escapeUnprintable(newText.trim());
  if (removed.empty())
    return llvm::formatv("Insert '{0}'", inserted);
  if (inserted.empty())
    return llvm::formatv("Remove '{0}'", removed);
  return llvm::formatv("Replace '{0}' with '{1}'", removed, inserted);
}

} // namespace

void writeDiagnostics(const Session &session, const ide::AnalyzedFile &document,
                      json::OStream &out) {
  PositionMapper mapper = session.createMapper(*document.analysis, *document.file);
  for (const ide::FileDiagnostic &entry : ide::getFileDiagnostics(document))
    writeDiagnostic(session, document, mapper, entry, out);
}

llvm::Error writeCodeActions(Request &request) {
  const ide::AnalyzedFile &document = request.document;
  json::OStream &out = request.result;
  auto writeQuickFix = [&](const ide::FileDiagnostic &entry, const FixItHint &fixIt) {
    const ide::FileRange range = ide::getFileRange(document.analysis->getSources(), fixIt.range);
    out.attribute("title", getFixTitle(range.getText(), fixIt.replacement));
    out.attribute("kind", protocol::CodeAction::kQuickFix);
    out.attribute("isPreferred", true);
    out.attributeArray("diagnostics", [&] {
      writeDiagnostic(request.session, document, request.mapper, entry, out);
    });
    PositionMapper mapper = request.session.createMapper(*document.analysis, *range.file);
    const protocol::TextEdit edit{{mapper.getPosition(range.begin), mapper.getPosition(range.end)},
                                  repairUtf8(fixIt.replacement)};
    out.attribute("edit", protocol::WorkspaceEdit{
                              {{request.session.getURI(*document.analysis, *range.file), {edit}}}});
  };
  // Clients ask for the position of the cursor, which is rarely exactly on a missing token.
  auto getLine = [&](uint32_t offset) { return document.file->getLineNumber(offset); };
  out.array([&] {
    for (const ide::FileDiagnostic &entry : ide::getFileDiagnostics(document))
      if (const std::optional<FixItHint> &fixIt = entry.diagnostic->fixIt;
          fixIt && !entry.isInImport && getLine(entry.range.begin) <= getLine(request.end) &&
          getLine(request.begin) <= getLine(entry.range.end))
        out.object([&] { writeQuickFix(entry, *fixIt); });
  });
  return llvm::Error::success();
}

} // namespace dtiger::lsp

// Selects the diagnostics of a file, and derives its outline and type hints from the declarations
// in the reference index.
#include "dtiger/ide/Annotations.h"

#include "dtiger/parse/Lexer.h"

namespace dtiger::ide {
namespace {

/// Declarations that are nested deeper are omitted, since clients parse the outline recursively.
constexpr size_t maxOutlineDepth = 50;

/// Calls `callback` on each resolved declaration in the first instance of `document`.
void forEachDeclaration(const AnalyzedFile &document,
                        llvm::function_ref<void(const Occurrence &)> callback) {
  uint32_t previousEnd = 0;
  for (const Occurrence &occurrence : document.analysis->getIndex().getOccurrences(*document.file))
    if (occurrence.role == Occurrence::Role::Declaration && occurrence.entity &&
        std::exchange(previousEnd, occurrence.range.end) != occurrence.range.end)
      callback(occurrence);
}

} // namespace

std::vector<FileDiagnostic> getFileDiagnostics(const AnalyzedFile &document) {
  const Analysis &analysis = *document.analysis;
  const SourceManager &sources = analysis.getSources();
  std::vector<FileDiagnostic> result;
  for (const Diagnostic &diagnostic : analysis.getDiagnostics()) {
    SourceLoc loc = diagnostic.range.begin;
    if (!loc.isValid()) {
      if (analysis.isMainFile(*document.file))
        result.push_back({&diagnostic, {document.file, 0, 0}, /*isInImport=*/false});
      continue;
    }
    while (loc.isValid() && sources.getPosition(loc).file != document.file)
      loc = sources.getImportLoc(loc);
    if (loc == diagnostic.range.begin) {
      result.push_back({&diagnostic, getFileRange(sources, diagnostic.range), false});
    } else if (loc.isValid() && diagnostic.severity == Severity::Error) {
      FileRange range = getFileRange(sources, {loc, loc});
      Lexer lexer(document.file->getText(), analysis.getOptions().dialect);
      lexer.resumeAtOffset(range.begin, TokenKind::Import);
      range.end = lexer.lexToken().end;
      result.push_back({&diagnostic, range, /*isInImport=*/true});
    }
  }
  return result;
}

std::vector<OutlineEntry> getOutline(const AnalyzedFile &document) {
  std::vector<OutlineEntry> outline;
  std::vector<OutlineEntry *> ancestors;
  forEachDeclaration(document, [&](const Occurrence &occurrence) {
    const auto *variable = getDeclAs<VarDecl>(occurrence.entity);
    if (variable && !variable->init)
      return;
    FileRange range = occurrence.range;
    if (const auto *decl = getDeclAs<Decl>(occurrence.entity)) {
      range.begin -= occurrence.loc.offset - decl->range.begin.offset;
      range.end = std::max(range.end,
                           occurrence.range.begin + decl->range.end.offset - occurrence.loc.offset);
    }
    while (!ancestors.empty() && ancestors.back()->range.end < range.end)
      ancestors.pop_back();
    if (ancestors.size() == maxOutlineDepth)
      return;
    std::vector<OutlineEntry> &siblings = ancestors.empty() ? outline : ancestors.back()->children;
    siblings.push_back({occurrence.entity, occurrence.range, range, {}});
    ancestors.push_back(&siblings.back());
  });
  return outline;
}

std::vector<TypeHint> getTypeHints(const AnalyzedFile &document, uint32_t begin, uint32_t end) {
  std::vector<TypeHint> hints;
  forEachDeclaration(document, [&](const Occurrence &occurrence) {
    const auto *variable = getDeclAs<VarDecl>(occurrence.entity);
    const uint32_t offset = occurrence.range.end;
    if (variable && variable->init && !variable->typeName && !variable->type->isError() &&
        !llvm::isa<RecordExpr, ArrayExpr, NewExpr>(variable->init) && begin <= offset &&
        offset <= end)
      hints.push_back({offset, variable->type});
  });
  return hints;
}

} // namespace dtiger::ide

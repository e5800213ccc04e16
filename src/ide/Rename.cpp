// Validates a rename by compiling its result, so that no scope rule is implemented twice. Only the
// occurrences of the old and the new name can change their binding. The rename is safe if the
// entities of those occurrences correspond one to one before and after it, and no error is added.
#include "dtiger/ide/References.h"

#include "dtiger/parse/Lexer.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace dtiger::ide {
namespace {

template <class... Args> llvm::Error createError(const char *format, const Args &...args) {
  return llvm::createStringError(llvm::formatv(format, args...).str());
}

std::string formatLine(const FileRange &range) {
  return llvm::formatv("{0}:{1}", llvm::sys::path::filename(range.file->getPath()),
                       range.file->getLineNumber(range.begin));
}

bool isIdentifier(const std::string &text, Dialect dialect) {
  const Token token = Lexer(text, dialect).lexToken();
  return token.kind == TokenKind::Identifier && token.getText(text) == text;
}

llvm::Error checkRenamable(const Occurrence &occurrence) {
  const llvm::StringRef name = occurrence.range.getText();
  if (!occurrence.entity)
    return createError("cannot rename '{0}': its declaration is unknown", name);
  const auto *variable = getDeclAs<VarDecl>(occurrence.entity);
  if (!getIdentifier(occurrence.entity).range.begin.isValid() ||
      (variable && variable->role == VarDecl::Role::Self))
    return createError("cannot rename '{0}': it is predeclared", name);
  const auto *function = getDeclAs<FunctionDecl>(occurrence.entity);
  if (function && function->isPrimitive())
    return createError("cannot rename '{0}': the name of a primitive selects its C function", name);
  if (function && name == "_main")
    return createError("cannot rename '{0}': it is the entry point", name);
  return llvm::Error::success();
}

/// Fails if an error left a token `name` unresolved, since it might refer to the renamed entity.
llvm::Error checkAllResolved(const Analysis &analysis, llvm::StringRef name) {
  if (analysis.getErrorCount() == 0)
    return llvm::Error::success();
  for (const SourceFile &file : analysis.getSources().getFiles()) {
    Lexer lexer(file.getText(), analysis.getOptions().dialect);
    for (Token token = lexer.lexToken(); token.kind != TokenKind::EndOfFile;
         token = lexer.lexToken()) {
      // The compiler resumes after an unterminated string or comment, but this lexer does not.
      const llvm::StringRef text = token.getText(file.getText());
      const bool mayHideName = token.kind == TokenKind::Invalid && text.contains(name);
      if (!mayHideName && (token.kind != TokenKind::Identifier || text != name))
        continue;
      const auto occurrences = analysis.getIndex().findOccurrences(file, token.begin);
      if (mayHideName || occurrences.empty() || !occurrences.front().entity)
        return createError("cannot rename '{0}': an error leaves it unresolved at {1}", name,
                           formatLine({&file, token.begin, token.end}));
    }
  }
  return llvm::Error::success();
}

std::map<std::string, std::string> applyRename(const References &references,
                                               llvm::StringRef newName) {
  std::map<std::string, std::string> textsByPath;
  for (const auto &[path, occurrences] : references.occurrences) {
    const llvm::StringRef oldText = occurrences.front()->range.file->getText();
    std::string &newText = textsByPath[path];
    uint32_t offset = 0;
    for (const Occurrence *occurrence : occurrences) {
      newText.append(oldText.slice(offset, occurrence->range.begin)).append(newName);
      offset = occurrence->range.end;
    }
    newText += oldText.drop_front(offset);
  }
  return textsByPath;
}

std::vector<const Occurrence *> findNames(const Analysis &analysis, llvm::StringRef oldName,
                                          llvm::StringRef newName) {
  std::vector<const Occurrence *> result;
  for (const SourceFile &file : analysis.getSources().getFiles())
    for (const Occurrence &occurrence : analysis.getIndex().getOccurrences(file))
      if (occurrence.range.getText() == oldName || occurrence.range.getText() == newName)
        result.push_back(&occurrence);
  return result;
}

/// Returns how the rename that turns `before` into `after` changes its meaning, or an empty string.
std::string findConflict(const Analysis &before, const Analysis &after, llvm::StringRef oldName,
                         llvm::StringRef newName) {
  const std::vector<const Occurrence *> oldOccurrences = findNames(before, oldName, newName);
  const std::vector<const Occurrence *> newOccurrences = findNames(after, oldName, newName);
  if (oldOccurrences.size() != newOccurrences.size())
    return "the program would be parsed or imported differently";

  // Each entity is represented by the index of its first occurrence.
  llvm::DenseMap<Entity, size_t> oldIndices;
  llvm::DenseMap<Entity, size_t> newIndices;
  for (auto [index, oldOccurrence, newOccurrence] :
       llvm::enumerate(oldOccurrences, newOccurrences)) {
    auto getFirstIndex = [&](llvm::DenseMap<Entity, size_t> &indices, Entity entity) {
      return entity ? indices.try_emplace(getCanonicalEntity(entity), index).first->second
                    : SIZE_MAX;
    };
    if (getFirstIndex(oldIndices, oldOccurrence->entity) ==
        getFirstIndex(newIndices, newOccurrence->entity))
      continue;
    const auto *method = getDeclAs<FunctionDecl>(newOccurrence->entity);
    if (method && method->overriddenMethod)
      return llvm::formatv("the method at {0} would become an override",
                           formatLine(getFileRange(after.getSources(), method->id.range)));
    return llvm::formatv("'{0}' at {1} would refer to another declaration",
                         oldOccurrence->range.getText(), formatLine(oldOccurrence->range));
  }
  if (after.getErrorCount() <= before.getErrorCount())
    return "";
  for (const Diagnostic &diagnostic : after.getDiagnostics())
    if (diagnostic.severity == Severity::Error &&
        llvm::none_of(before.getDiagnostics(),
                      [&](const Diagnostic &old) { return old.text == diagnostic.text; }))
      return diagnostic.text;
  return "the program would have more errors";
}

} // namespace

llvm::Expected<FileRange> prepareRename(const AnalyzedFile &document, uint32_t offset) {
  const auto occurrences = document.analysis->getIndex().findOccurrences(*document.file, offset);
  if (occurrences.empty())
    return llvm::createStringError("there is no name at this position");
  if (llvm::Error error = checkRenamable(occurrences.front()))
    return error;
  return occurrences.front().range;
}

llvm::Expected<References> renameEntity(const Workspace &workspace, const AnalyzedFile &document,
                                        uint32_t offset, llvm::StringRef newName) {
  llvm::Expected<FileRange> range = prepareRename(document, offset);
  if (!range)
    return range.takeError();
  const llvm::StringRef oldName = range->getText();
  if (!isIdentifier(newName.str(), workspace.getOptions().dialect))
    return createError("'{0}' is not a valid name", newName);
  if (newName == "_main")
    return createError("cannot rename '{0}' to '_main', the name of the entry point", oldName);

  llvm::Expected<References> references = findReferences(workspace, document, offset);
  if (!references || newName == oldName)
    return references;
  // The contextual keywords of the standard dialect are reserved in EPITA's.
  const bool isContextualKeyword = !isIdentifier(newName.str(), Dialect::Epita);
  const std::map<std::string, std::string> textsByPath = applyRename(*references, newName);
  for (const std::shared_ptr<const Analysis> &before : references->analyses) {
    if (llvm::Error error = checkAllResolved(*before, oldName))
      return error;
    for (const auto &[path, occurrences] : references->occurrences)
      if (const SourceFile *file = before->findFile(path))
        for (const Occurrence *renamed : occurrences)
          for (const Occurrence &instance :
               before->getIndex().findOccurrences(*file, renamed->range.begin))
            if (llvm::Error error = checkRenamable(instance))
              return error;
    // A name that the program does not contain can neither capture nor be captured.
    const Program *program = before->getProgram();
    if (!program || (!isContextualKeyword && !program->symbols.contains(newName)))
      continue;
    const std::string conflict =
        findConflict(*before, *workspace.analyzeWithTexts(*before, textsByPath), oldName, newName);
    if (!conflict.empty())
      return createError("cannot rename '{0}' to '{1}': {2}", oldName, newName, conflict);
  }
  return references;
}

} // namespace dtiger::ide

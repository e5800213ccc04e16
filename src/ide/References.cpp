// Finds definitions and references.
//
// A name in an imported file can refer to a different entity in each instance and each program. Two
// entities that share an occurrence can only be renamed together, so the references are a closure:
// an entity adds its occurrences, an occurrence adds its entities, and a file adds its importers.
#include "dtiger/ide/References.h"

#include "dtiger/parse/Lexer.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace dtiger::ide {
namespace {

/// Returns the file of the `import` whose path contains `offset`, or null.
const SourceFile *findImportedFile(const AnalyzedFile &document, uint32_t offset) {
  const ParseOptions &options = document.analysis->getOptions();
  const llvm::StringRef text = document.file->getText();
  Lexer lexer(text, options.dialect);
  TokenKind previousKind = TokenKind::EndOfFile;
  Token token = lexer.lexToken();
  while (token.kind != TokenKind::EndOfFile && token.end <= offset)
    previousKind = std::exchange(token, lexer.lexToken()).kind;
  if (previousKind != TokenKind::Import || token.kind != TokenKind::String)
    return nullptr;

  const llvm::StringRef name = token.getText(text).drop_front().drop_back();
  llvm::SmallVector<llvm::StringRef> directories{
      llvm::sys::path::parent_path(document.file->getPath())};
  llvm::append_range(directories, options.importDirectories);
  for (llvm::StringRef directory : directories) {
    llvm::SmallString<128> path(llvm::sys::path::is_absolute(name) ? "" : directory);
    llvm::sys::path::append(path, name);
    if (const auto *file = document.analysis->findFile(getCanonicalPath(path, *options.fileSystem)))
      return file;
  }
  return nullptr;
}

class ReferenceFinder {
public:
  ReferenceFinder(const Workspace &workspace, llvm::StringRef name)
      : workspace(workspace), name(name) {}

  llvm::Expected<References> findReferences(const AnalyzedFile &document, const Occurrence &start) {
    addAnalysis(document.analysis);
    occurrencesByPath[document.analysis->getCanonicalPath(*document.file)][start.range.begin] =
        &start;
    for (size_t previousCount = 0; previousCount != getSize();) {
      previousCount = getSize();
      extendClosure();
      if (llvm::Error error = addImporters())
        return error;
    }
    for (const auto &[path, occurrences] : occurrencesByPath)
      llvm::append_range(result.occurrences[path], llvm::make_second_range(occurrences));
    return std::move(result);
  }

private:
  /// An occurrence of `name`.
  struct Candidate {
    const std::string *canonicalPath;
    const Occurrence *occurrence;
    Entity entity;
  };

  size_t getSize() const { return entities.size() + result.analyses.size(); }

  void addAnalysis(std::shared_ptr<const Analysis> analysis) {
    mainPaths.insert(workspace.getCanonicalPath(analysis->getMainPath()));
    for (const SourceFile &file : analysis->getSources().getFiles()) {
      const std::string &path = analysis->getCanonicalPath(file);
      // Only a list of declarations can be imported.
      const Program *program = analysis->getProgram();
      if (analysis->isMainFile(file) && program && !program->isDeclarationList)
        searchedPaths.insert(path);
      for (const Occurrence &occurrence : analysis->getIndex().getOccurrences(file))
        if (occurrence.entity && occurrence.range.getText() == name)
          candidates.push_back({&path, &occurrence, getCanonicalEntity(occurrence.entity)});
    }
    result.analyses.push_back(std::move(analysis));
  }

  void extendClosure() {
    for (const auto &[path, occurrence, entity] : candidates)
      if (auto file = occurrencesByPath.find(*path);
          file != occurrencesByPath.end() && file->second.contains(occurrence->range.begin))
        entities.insert(entity);
    for (const auto &[path, occurrence, entity] : candidates)
      if (entities.contains(entity))
        occurrencesByPath[*path].try_emplace(occurrence->range.begin, occurrence);
  }

  llvm::Error addImporters() {
    for (const std::string &path : llvm::make_first_range(occurrencesByPath)) {
      if (!searchedPaths.insert(path).second)
        continue;
      llvm::Expected<std::vector<std::string>> importers = workspace.findImporters(path);
      if (!importers)
        return importers.takeError();
      for (const std::string &importer : *importers)
        if (!mainPaths.contains(workspace.getCanonicalPath(importer)))
          addAnalysis(workspace.analyzeProgram(importer));
    }
    return llvm::Error::success();
  }

  const Workspace &workspace;
  llvm::StringRef name;
  References result;
  std::vector<Candidate> candidates;
  llvm::DenseSet<Entity> entities;
  std::map<std::string, std::map<uint32_t, const Occurrence *>> occurrencesByPath;
  llvm::StringSet<> mainPaths;
  llvm::StringSet<> searchedPaths; ///< The files whose importers are in `result.analyses`.
};

} // namespace

std::vector<FileRange> findDefinitions(const AnalyzedFile &document, uint32_t offset) {
  const Analysis &analysis = *document.analysis;
  const auto occurrences = analysis.getIndex().findOccurrences(*document.file, offset);
  std::vector<FileRange> definitions;
  llvm::DenseSet<const char *> seenNames;
  for (const Occurrence &occurrence : occurrences) {
    if (!occurrence.entity || !getIdentifier(occurrence.entity).range.begin.isValid())
      continue;
    FileRange range = getFileRange(analysis.getSources(), getIdentifier(occurrence.entity).range);
    if (seenNames.insert(range.getText().data()).second)
      definitions.push_back(range);
  }
  if (occurrences.empty())
    if (const SourceFile *file = findImportedFile(document, offset))
      definitions.push_back({file, 0, 0});
  return definitions;
}

llvm::Expected<References> findReferences(const Workspace &workspace, const AnalyzedFile &document,
                                          uint32_t offset) {
  const auto occurrences = document.analysis->getIndex().findOccurrences(*document.file, offset);
  if (occurrences.empty() || !occurrences.front().entity)
    return References();
  return ReferenceFinder(workspace, occurrences.front().range.getText())
      .findReferences(document, occurrences.front());
}

std::vector<const Occurrence *> findHighlights(const AnalyzedFile &document, uint32_t offset) {
  const ReferenceIndex &index = document.analysis->getIndex();
  const auto start = index.findOccurrences(*document.file, offset);
  if (start.empty() || !start.front().entity)
    return {};
  const Entity entity = getCanonicalEntity(start.front().entity);
  std::vector<const Occurrence *> highlights;
  for (const Occurrence &occurrence : index.getOccurrences(*document.file))
    if (occurrence.range.getText() == start.front().range.getText() &&
        getCanonicalEntity(occurrence.entity) == entity &&
        (highlights.empty() || highlights.back()->range != occurrence.range))
      highlights.push_back(&occurrence);
  return highlights;
}

} // namespace dtiger::ide

// Caches the analysis of each open document, and finds importers by parsing the Tiger files of the
// workspace that contain the word `import`.
#include "dtiger/ide/Workspace.h"

#include "BufferFileSystem.h"

#include "dtiger/support/Limits.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace dtiger::ide {
namespace {

/// Lists the Tiger files in directories, except in hidden ones and in `node_modules`.
class SourceFileFinder {
public:
  explicit SourceFileFinder(llvm::vfs::FileSystem &fileSystem) : fileSystem(fileSystem) {}

  /// Skips unreadable directories, and does not follow symbolic links to directories.
  void searchDirectory(llvm::StringRef directory, bool isRecursive) {
    std::vector<std::string> subdirectories;
    std::error_code error;
    for (llvm::vfs::directory_iterator entry = fileSystem.dir_begin(directory, error), end;
         !error && entry != end && !exceedsLimit(); entry.increment(error), ++entryCount) {
      const llvm::StringRef name = llvm::sys::path::filename(entry->path());
      if (entry->type() != llvm::sys::fs::file_type::directory_file) {
        if (name.ends_with(".tig") || name.ends_with(".tih"))
          paths.push_back(entry->path().str());
      } else if (isRecursive && !name.starts_with('.') && name != "node_modules") {
        subdirectories.push_back(entry->path().str());
      }
    }
    for (const std::string &subdirectory : subdirectories)
      searchDirectory(subdirectory, isRecursive);
  }

  bool exceedsLimit() const { return entryCount > maxSearchedEntries; }

  std::vector<std::string> paths;

private:
  llvm::vfs::FileSystem &fileSystem;
  size_t entryCount = 0;
};

bool mayContainImport(llvm::StringRef path, llvm::vfs::FileSystem &fileSystem) {
  const llvm::ErrorOr<llvm::vfs::Status> status = fileSystem.status(path);
  if (!status || !status->isRegularFile() || status->getSize() > maxSourceBytes)
    return false;
  const auto contents = fileSystem.getBufferForFile(path);
  return contents && (*contents)->getBuffer().contains("import");
}

} // namespace

Workspace::Workspace(ParseOptions parseOptions)
    : fileSystem(llvm::makeIntrusiveRefCnt<BufferFileSystem>(parseOptions.fileSystem)),
      options(std::move(parseOptions)) {
  options.fileSystem = fileSystem;
}

Workspace::~Workspace() = default;

void Workspace::setText(const std::string &path, std::string text) {
  fileSystem->setBuffer(path, std::move(text));
  if (documents.try_emplace(path).second)
    invalidateImporters();
}

void Workspace::closeDocument(const std::string &path) {
  fileSystem->removeBuffer(path);
  documents.erase(path);
}

void Workspace::invalidateImporters() {
  for (auto &[path, document] : documents)
    if (document.mainPath == path)
      document.mainPath.clear();
}

llvm::StringRef Workspace::getText(const std::string &path) const {
  return fileSystem->getBufferText(path);
}

std::string Workspace::getCanonicalPath(llvm::StringRef path) const {
  return ide::getCanonicalPath(path, *fileSystem);
}

std::string Workspace::selectMainPath(const std::string &path) const {
  if (!path.ends_with(".tih"))
    return path;
  const auto importers = llvm::expectedToOptional(findImporters(path));
  return importers && !importers->empty() ? importers->front() : path;
}

AnalyzedFile Workspace::analyzeDocument(const std::string &path) {
  Document &document = documents.at(path);
  const std::string canonicalPath = getCanonicalPath(path);
  auto analyzeAsPartOf = [&](std::string mainPath) {
    document.mainPath = std::move(mainPath);
    if (document.analysis && !document.analysis->isUpToDate())
      document.analysis.reset(); // The next analysis reuses its memory.
    document.analysis = analyzeProgram(document.mainPath);
    return document.analysis->findFile(canonicalPath);
  };
  const SourceFile *file = document.mainPath.empty() ? nullptr : analyzeAsPartOf(document.mainPath);
  if (!file) // The previous importer, if any, no longer imports the document.
    file = analyzeAsPartOf(selectMainPath(path));
  if (!file) // The importer changed on disk after the search.
    file = analyzeAsPartOf(path);
  return {document.analysis, file};
}

std::shared_ptr<const Analysis> Workspace::analyzeProgram(const std::string &mainPath) const {
  for (const auto &[path, document] : documents)
    if (document.analysis && document.analysis->getMainPath() == mainPath &&
        document.analysis->isUpToDate())
      return document.analysis;
  return std::make_shared<Analysis>(mainPath, options);
}

std::unique_ptr<Analysis>
Workspace::analyzeWithTexts(const Analysis &analysis,
                            const std::map<std::string, std::string> &textsByPath) const {
  auto editedFileSystem = llvm::makeIntrusiveRefCnt<BufferFileSystem>(fileSystem);
  for (const auto &[path, text] : textsByPath)
    editedFileSystem->setBuffer(path, text);
  ParseOptions editedOptions = options;
  editedOptions.fileSystem = editedFileSystem;
  return std::make_unique<Analysis>(analysis.getMainPath(), std::move(editedOptions),
                                    FrontendPhase::CheckTypes);
}

llvm::Expected<std::vector<std::string>> Workspace::findImporters(llvm::StringRef path) const {
  SourceFileFinder finder(*fileSystem);
  if (const llvm::StringRef directory = llvm::sys::path::parent_path(path); !directory.empty())
    finder.searchDirectory(directory, /*isRecursive=*/false);
  for (const std::string &directory : rootDirectories)
    finder.searchDirectory(directory, /*isRecursive=*/true);
  if (finder.exceedsLimit())
    return llvm::createStringError("cannot search for the importers of '" + path +
                                   "': the workspace has more than " +
                                   llvm::Twine(maxSearchedEntries) + " files");
  std::ranges::sort(finder.paths);
  const auto openPaths = llvm::make_first_range(documents);
  finder.paths.insert(finder.paths.begin(), openPaths.begin(), openPaths.end());

  const std::string canonicalPath = getCanonicalPath(path);
  llvm::StringSet<> visitedPaths{canonicalPath};
  llvm::StringSet<> importedPaths;
  std::vector<std::string> importers;
  for (const std::string &candidate : finder.paths) {
    const std::string canonicalCandidate = getCanonicalPath(candidate);
    if (!visitedPaths.insert(canonicalCandidate).second ||
        importedPaths.contains(canonicalCandidate) || !mayContainImport(candidate, *fileSystem))
      continue;
    const Analysis analysis(candidate, options, FrontendPhase::Parse);
    if (!analysis.findFile(canonicalPath))
      continue;
    importers.push_back(candidate);
    for (const SourceFile &file : llvm::drop_begin(analysis.getSources().getFiles()))
      importedPaths.insert(analysis.getCanonicalPath(file));
  }
  std::erase_if(importers, [&](const std::string &importer) {
    return importedPaths.contains(getCanonicalPath(importer));
  });
  return importers;
}

} // namespace dtiger::ide

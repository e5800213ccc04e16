// The documents that are open in an editor, over the files on disk, and their current analyses.
//
// A `.tih` file may use names that its importer declares, so it is analyzed as a part of a program
// that imports it. Without such a program, it is analyzed alone.
#pragma once

#include "dtiger/ide/Analysis.h"

#include "llvm/Support/Error.h"

#include <map>

namespace dtiger::ide {

class BufferFileSystem;

/// The maximum number of directory entries that a search for importers reads.
inline constexpr size_t maxSearchedEntries = 100'000;

class Workspace {
public:
  explicit Workspace(ParseOptions options);
  ~Workspace();

  /// The directories that are searched recursively for the importers of a file.
  std::vector<std::string> rootDirectories;

  /// Opens the document at `path`, which need not exist on disk, or replaces its text.
  void setText(const std::string &path, std::string text);
  void closeDocument(const std::string &path);
  /// Makes the documents without an importer search for one again.
  void invalidateImporters();

  /// `path` must be open.
  llvm::StringRef getText(const std::string &path) const;
  /// Returns the open document at `path` in an up-to-date analysis.
  AnalyzedFile analyzeDocument(const std::string &path);

  /// Returns an up-to-date analysis of the program whose main file is at `mainPath`.
  std::shared_ptr<const Analysis> analyzeProgram(const std::string &mainPath) const;
  /// Analyzes the program of `analysis` as if the files had the texts in `textsByPath`.
  std::unique_ptr<Analysis>
  analyzeWithTexts(const Analysis &analysis,
                   const std::map<std::string, std::string> &textsByPath) const;

  /// Returns the files that import the file at `path`, directly or not, and that no other such file
  /// imports; open documents first. Searches the open documents, the directory of `path` and
  /// `rootDirectories`, and fails if that exceeds `maxSearchedEntries`.
  llvm::Expected<std::vector<std::string>> findImporters(llvm::StringRef path) const;

  std::string getCanonicalPath(llvm::StringRef path) const;
  const ParseOptions &getOptions() const { return options; }

private:
  struct Document {
    std::shared_ptr<const Analysis> analysis;
    /// The main file of the program in which to analyze the document; empty if not yet determined.
    std::string mainPath;
  };

  std::string selectMainPath(const std::string &path) const;

  llvm::IntrusiveRefCntPtr<BufferFileSystem> fileSystem;
  ParseOptions options;
  std::map<std::string, Document> documents;
};

} // namespace dtiger::ide

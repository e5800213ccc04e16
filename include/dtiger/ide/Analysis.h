// One compilation of a program by the front end, kept to answer queries until one of its files
// changes. Each edit compiles the whole program again, so there is no incremental state.
#pragma once

#include "dtiger/frontend/CompilerInstance.h"
#include "dtiger/ide/ReferenceIndex.h"

#include "llvm/ADT/StringMap.h"

#include <optional>

namespace dtiger::ide {

class RecordingFileSystem;

/// The path that identifies the file at `path`, which need not exist.
std::string getCanonicalPath(llvm::StringRef path, llvm::vfs::FileSystem &fileSystem);

class Analysis {
public:
  /// Compiles the file at `mainPath`, which is read from `options.fileSystem`.
  Analysis(std::string mainPath, ParseOptions options,
           FrontendPhase lastPhase = FrontendPhase::FindEscapes);
  ~Analysis();

  /// Whether every path that the compilation looked up still has the same status.
  bool isUpToDate() const;

  const std::string &getMainPath() const { return mainPath; }
  const ParseOptions &getOptions() const { return options; }
  const SourceManager &getSources() const { return compiler.getSourceManager(); }
  /// Null if the main file is unreadable or too large.
  const Program *getProgram() const { return program; }
  llvm::ArrayRef<Diagnostic> getDiagnostics() const { return diagnostics; }
  size_t getErrorCount() const { return compiler.getDiagnostics().getUncompilableErrorCount(); }
  /// Whether the parser accepted every file of the program without a repair.
  bool isParsedWithoutErrors() const;
  llvm::ArrayRef<Decl *> getPredeclaredDecls() const { return predeclaredDecls; }
  /// Built by the first call, since diagnostics do not need it.
  const ReferenceIndex &getIndex() const;

  /// The file of this program with `canonicalPath`, or null.
  const SourceFile *findFile(llvm::StringRef canonicalPath) const {
    return filesByPath.lookup(canonicalPath);
  }
  const std::string &getCanonicalPath(const SourceFile &file) const {
    return pathsByFile.at(&file);
  }
  bool isMainFile(const SourceFile &file) const {
    return &file == &getSources().getFiles().front();
  }

private:
  std::string mainPath;
  ParseOptions options;
  llvm::IntrusiveRefCntPtr<RecordingFileSystem> fileSystem;
  CompilerInstance compiler;
  Program *program = nullptr;
  std::vector<Decl *> predeclaredDecls;
  std::vector<Diagnostic> diagnostics;
  llvm::StringMap<const SourceFile *> filesByPath;
  llvm::DenseMap<const SourceFile *, std::string> pathsByFile;
  mutable std::optional<ReferenceIndex> index;
};

/// A file as a part of a program: the subject of every query.
struct AnalyzedFile {
  std::shared_ptr<const Analysis> analysis;
  const SourceFile *file;
};

} // namespace dtiger::ide

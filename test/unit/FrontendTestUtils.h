// Helpers of the front-end unit tests: compiling a source string, and reading the project's files.
#pragma once

#include "dtiger/frontend/CompilerInstance.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <string>
#include <vector>

namespace dtiger::test {

/// Runs all front-end phases on `source`, with warnings disabled.
struct Compilation : CompilerInstance {
  explicit Compilation(llvm::StringRef source, llvm::StringRef path = "test.tig")
      : CompilerInstance({.noWarnings = true}) {
    compileSource(source, path);
    errors = getDiagnostics().takeDiagnostics();
  }

  std::vector<Diagnostic> errors;
};

struct ProjectFile {
  std::string path;
  std::string text;
};

/// Returns the files with one of `extensions` under the project's `directory`, sorted by path.
inline std::vector<ProjectFile> readProjectFiles(llvm::StringRef directory,
                                                 llvm::ArrayRef<llvm::StringRef> extensions) {
  std::vector<ProjectFile> files;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(DTIGER_SOURCE_DIR "/" + directory, error),
       end;
       !error && entry != end; entry.increment(error))
    if (llvm::is_contained(extensions, llvm::sys::path::extension(entry->path())))
      files.push_back(
          {entry->path(), (*llvm::MemoryBuffer::getFile(entry->path()))->getBuffer().str()});
  std::ranges::sort(files, {}, &ProjectFile::path);
  return files;
}

} // namespace dtiger::test

// Resolves imports, reads each source file once, and computes the size with imports expanded.
#pragma once

#include "SourceRestriction.h"

#include "dtiger/parse/Parse.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/ErrorOr.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <map>
#include <optional>

namespace dtiger {

void reportSourceTooLarge(SourceRange range, Diagnostics &diagnostics);

class SourceLoader {
public:
  SourceLoader(ParseOptions options, SourceManager &sources, Diagnostics &diagnostics)
      : options(std::move(options)), sources(sources), diagnostics(diagnostics) {
    if (this->options.isRestricted)
      restriction.emplace(this->options, sources.getFiles().front().getPath());
  }

  const ParseOptions &getOptions() const { return options; }

  struct ResolvedImport {
    const SourceFile *file = nullptr; ///< Null if not found, or if `error` is set.
    std::error_code error;
    std::string realPath = {};
    bool violatesRestriction = false; ///< If set, `file` is null because of --restricted.
  };
  /// Resolves `import name` relative to `importer` and the import directories.
  const ResolvedImport &resolveImport(const SourceFile &importer, llvm::StringRef name);

  /// Returns whether --restricted, if given, allows `mainFile`, and reports an error if not.
  bool checkRestriction(const SourceFile &mainFile);

  /// Returns whether `mainFile` with its imports is within `maxSourceBytes`, and reports an error
  /// if not. Does not expand the imports, and counts each as a new instance, as under -std=epita.
  bool checkExpandedSize(const SourceFile &mainFile);

private:
  ResolvedImport loadFile(const std::string &path);
  bool addExpandedSize(const SourceFile &file, SourceLoc importLoc, unsigned depth);

  ParseOptions options;
  SourceManager &sources;
  Diagnostics &diagnostics;
  std::optional<SourceRestriction> restriction;
  std::map<std::pair<const SourceFile *, std::string>, ResolvedImport> imports;
  /// Keyed by the unique IDs of the file and of its directory, in which its imports are resolved.
  std::map<std::pair<llvm::sys::fs::UniqueID, llvm::sys::fs::UniqueID>, const SourceFile *>
      loadedFiles;
  llvm::DenseMap<const SourceFile *, size_t> expandedSizes;
  size_t totalSize = 0;
};

} // namespace dtiger

// The directories from which --restricted allows source files to be read.
#pragma once

#include "dtiger/parse/Parse.h"

#include <string>
#include <vector>

namespace dtiger {

class SourceRestriction {
public:
  /// Allows the import directories and, if `mainPath` is a regular file, its directory.
  SourceRestriction(const ParseOptions &options, llvm::StringRef mainPath);

  bool allowsMainFile() const { return isMainFileAllowed; }
  /// Returns whether `path` is inside an allowed directory once `..` and symbolic links are
  /// resolved. `path` need not exist, so the result does not reveal whether an outside file does.
  bool allowsPath(llvm::StringRef path) const;

private:
  void addDirectory(llvm::StringRef directory);

  llvm::vfs::FileSystem &fileSystem;
  std::vector<std::string> directories; ///< Real paths that end in `/`.
  bool isMainFileAllowed = true;
};

} // namespace dtiger

#include "SourceRestriction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <climits>

namespace dtiger {

SourceRestriction::SourceRestriction(const ParseOptions &options, llvm::StringRef mainPath)
    : fileSystem(*options.fileSystem) {
  for (const std::string &directory : options.importDirectories)
    addDirectory(directory);
  // Standard input has no directory, although its imports are searched for in the working
  // directory.
  if (const auto status = fileSystem.status(mainPath); status && status->isRegularFile()) {
    addDirectory(llvm::sys::path::parent_path(mainPath));
    isMainFileAllowed = allowsPath(mainPath);
  }
}

void SourceRestriction::addDirectory(llvm::StringRef directory) {
  llvm::SmallString<128> realPath;
  if (!fileSystem.getRealPath(directory.empty() ? "." : directory, realPath))
    directories.push_back(realPath.str().rtrim('/').str() + '/');
}

bool SourceRestriction::allowsPath(llvm::StringRef path) const {
  if (path.size() >= PATH_MAX) // Cannot be opened, and the loop below would take quadratic time.
    return false;
  // Resolves the longest prefix that exists in the file system, and the remainder lexically.
  llvm::SmallString<128> realPath;
  llvm::StringRef prefix = path;
  while (fileSystem.getRealPath(prefix.empty() ? "." : prefix, realPath)) {
    // The target of a dangling symbolic link is unknown, and may be outside `directories`.
    if (prefix.empty() || llvm::sys::fs::is_symlink_file(prefix))
      return false;
    prefix = llvm::sys::path::parent_path(prefix);
  }
  llvm::sys::path::append(realPath, path.drop_front(prefix.size()));
  llvm::sys::path::remove_dots(realPath, /*remove_dot_dot=*/true);
  realPath += '/';
  return llvm::any_of(
      directories, [&](const std::string &directory) { return realPath.starts_with(directory); });
}

} // namespace dtiger

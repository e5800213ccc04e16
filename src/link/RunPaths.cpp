// Lets an executable find at run time the shared libraries that it was linked with. The linker
// records only a library's soname, which the dynamic loader looks up in the system's directories
// and in the executable's DT_RUNPATH. So this repeats the linker's search of the -L directories,
// and lists those that supply a shared library, as absolute paths.
#include "dtiger/link/Link.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Resolves symbolic links, so that `..` keeps its meaning. Returns `path` if it does not exist.
std::string getRealPath(StringRef path) {
  SmallString<128> realPath;
  return sys::fs::real_path(path, realPath) ? path.str() : realPath.str().str();
}

/// Returns the file that `-lname` selects in `directories`. `-l:name` specifies the full file name.
std::optional<std::string> findLibrary(StringRef name, ArrayRef<std::string> directories) {
  const std::vector<std::string> fileNames =
      name.starts_with(':')
          ? std::vector{name.drop_front().str()}
          : std::vector{("lib" + name + ".so").str(), ("lib" + name + ".a").str()};
  for (const StringRef directory : directories)
    for (const std::string &fileName : fileNames)
      if (std::string path = (directory + "/" + fileName).str(); sys::fs::exists(path))
        return path;
  return std::nullopt;
}

} // namespace

bool hasExplicitRunPath(ArrayRef<LinkInput> inputs) {
  return any_of(inputs, [](const LinkInput &input) {
    return input.kind == LinkInput::Kind::LinkerOptions &&
           any_of(split(input.value, ','), [](StringRef option) {
             return option.starts_with("-R") ||
                    is_contained({"-rpath", "--rpath"}, option.split('=').first);
           });
  });
}

void addRunPaths(LinkOptions &options) {
  for (LinkInput &input : options.inputs) {
    std::optional<std::string> path;
    if (input.isFile())
      path = input.value;
    else if (input.kind == LinkInput::Kind::Library)
      path = findLibrary(input.value, options.libraryDirectories);
    if (!path || !isSharedLibraryName(*path))
      continue;
    const StringRef parent = sys::path::parent_path(*path);
    const std::string directory = getRealPath(parent.empty() ? "." : parent);
    // For a library without a soname, the linker records the path as it is given.
    if (input.isFile())
      input.value = (directory + "/" + sys::path::filename(*path)).str();
    // If `path` is a symbolic link, the file named by the soname may be in the directory of the
    // link or of its target.
    for (const std::string &runPath : {directory, sys::path::parent_path(getRealPath(*path)).str()})
      if (!is_contained(options.runPaths, runPath))
        options.runPaths.push_back(runPath);
  }
}

bool isValidRunPath(StringRef directory) {
  return none_of(ArrayRef<StringRef>{":", "${", "$ORIGIN", "$LIB", "$PLATFORM"},
                 [&](StringRef specialToken) { return directory.contains(specialToken); });
}

} // namespace dtiger

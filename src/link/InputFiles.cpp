// Locates the runtime archive and classifies link inputs by name. The option parser needs these, so
// they are separate from the code that depends on lld and Clang's driver.
#include "dtiger/link/Link.h"

#include "dtiger/ir/TargetABI.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dtiger {

std::string getRuntimeArchivePath(const char *argv0, const TargetABI &target) {
  const std::string compilerPath = sys::fs::getMainExecutable(argv0, nullptr);
  return (sys::path::parent_path(sys::path::parent_path(compilerPath)) + "/lib/dtiger/" +
          (target.isHost() ? "" : target.triple.str() + "/") + "libtiger.a")
      .str();
}

bool isSourceFileName(StringRef path) {
  return is_contained({".c", ".s", ".S"}, sys::path::extension(path));
}

bool isSharedLibraryName(StringRef path) {
  const StringRef withoutVersion = path.rtrim(".0123456789");
  return withoutVersion.ends_with(".so") &&
         (path == withoutVersion || path[withoutVersion.size()] == '.');
}

} // namespace dtiger

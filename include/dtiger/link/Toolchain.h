// The files and programs of the system that an executable for one target needs: the C library with
// its startup files, Clang for C and assembly inputs, and QEMU to run it on another architecture.
#pragma once

#include "dtiger/ir/TargetABI.h"
#include "dtiger/link/Link.h"

#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace dtiger {

struct LinkCommand {
  std::vector<std::string> arguments; ///< For `runLinker`.
  /// The directory that contains the target's `lib`. Absent if the C library is not installed.
  std::optional<std::string> libraryRoot;
};

struct Toolchain {
  /// Returns the Debian packages that contain the C library and the startup files.
  std::vector<std::string> getCLibraryPackages() const;
  /// Returns the name of the QEMU program that runs the target's executables.
  std::string getEmulatorName() const;

  /// The files among `options.inputs` must exist, but are not read.
  llvm::Expected<LinkCommand> buildLinkCommand(const LinkOptions &options,
                                               llvm::StringRef outputPath) const;
  /// Runs `clangPath` on a C or assembly file. It writes the object to the file `objectPath`, and
  /// its diagnostics to the file `logPath`. The error's message is empty if Clang ran and failed.
  llvm::Error compileSource(llvm::StringRef clangPath, llvm::ArrayRef<std::string> flags,
                            llvm::StringRef sourcePath, llvm::StringRef objectPath,
                            llvm::StringRef logPath) const;

  const TargetABI &target;
  std::string sysroot;          ///< Empty for the system's directories.
  std::string runtimeDirectory; ///< The directory of the target's runtime archive.
};

/// Searches the PATH for `clang-22`, and then for `clang`.
std::optional<std::string> findClang();

} // namespace dtiger

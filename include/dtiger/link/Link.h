// Links object code into a runnable program: an executable, with lld, or code in this process, with
// LLVM's ORC JIT. Both run in the compiler's process.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace dtiger {

struct TargetABI;

using EntryPoint = void (*)();

/// An argument whose position on the linker's command line is significant.
struct LinkInput {
  enum class Kind : uint8_t {
    File,          ///< A C or assembly source, an object, an archive or a shared library.
    Library,       ///< The name after `-l`.
    LinkerOptions, ///< The comma-separated list after `-Wl,`.
  };

  bool isFile() const { return kind == Kind::File; }
  bool operator==(const LinkInput &) const = default;

  Kind kind;
  std::string value;
};

struct LinkOptions {
  std::vector<LinkInput> inputs; ///< Includes the runtime archive, and no source file.
  llvm::ArrayRef<std::string> libraryDirectories;
  /// The directories in which the dynamic loader is to search for shared libraries.
  std::vector<std::string> runPaths;
  bool isStatic = false;
  bool hasForeignInputs = false; ///< Whether there is more than the program and the runtime.
  bool hasDebugInfo = false;
};

struct LinkResult {
  enum class Status : uint8_t { Linked, Failed };

  Status status = Status::Linked;
  std::string linkerOutput;
  std::vector<std::string> undefinedSymbols{};
  std::vector<std::string> missingLibraries{}; ///< Each is the name after `-l`.
  EntryPoint entryPoint = nullptr;             ///< Set by `linkObjectsInMemory`.
};

/// Returns the path of the runtime archive of `target`, relative to the compiler's executable.
std::string getRuntimeArchivePath(const char *argv0, const TargetABI &target);

/// Returns whether `path` names a C or assembly file.
bool isSourceFileName(llvm::StringRef path);
/// Returns whether `path` ends in `.so`, or in `.so` and a version such as `.1.2`.
bool isSharedLibraryName(llvm::StringRef path);
/// Returns whether the linker options among `inputs` include `-rpath`.
bool hasExplicitRunPath(llvm::ArrayRef<LinkInput> inputs);
/// Adds to `options.runPaths` the directory of each shared library that is named by its path or
/// found in `options.libraryDirectories`. Makes the paths of the former absolute.
void addRunPaths(LinkOptions &options);
/// Returns false if the dynamic loader would split `directory` or substitute a part of it.
bool isValidRunPath(llvm::StringRef directory);

/// Runs lld with `arguments`, which exclude the program name. An existing output file is written in
/// place and keeps its mode. Uninstalls LLVM's fatal error handler, and may be called only once.
LinkResult runLinker(llvm::ArrayRef<std::string> arguments);

/// Links `objects` with the compiler's own copy of the runtime and with the shared C library. The
/// code stays mapped until the process exits.
LinkResult linkObjectsInMemory(llvm::ArrayRef<llvm::StringRef> objects, bool registerWithDebugger,
                               bool writesPerfMap);

} // namespace dtiger

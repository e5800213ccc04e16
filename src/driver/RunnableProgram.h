// A program that --run has linked, and that is executed in place of the compiler.
#pragma once

#include "dtiger/link/Link.h"

#include "llvm/Support/ErrorOr.h"

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace dtiger {

/// QEMU in user mode, for an executable of another architecture.
struct Emulator {
  std::string path;
  std::string libraryRoot; ///< Where it looks first for the dynamic loader and shared libraries.
};

class RunnableProgram {
public:
  explicit RunnableProgram(EntryPoint entryPoint) : code(entryPoint) {}
  /// Loads the executable at `path`, which the caller may then remove.
  static llvm::ErrorOr<RunnableProgram> loadExecutable(llvm::StringRef path, bool hasDebugInfo,
                                                       bool isProfiled,
                                                       std::optional<Emulator> emulator);

  /// Returns only if the program cannot be started.
  std::error_code executeProgram(std::string sourceName, std::vector<std::string> arguments) const;

private:
  RunnableProgram(int descriptor, std::optional<Emulator> emulator)
      : code(descriptor), emulator(std::move(emulator)) {}

  /// JIT-compiled code, or the file descriptor of an executable.
  std::variant<EntryPoint, int> code;
  std::optional<Emulator> emulator;
};

} // namespace dtiger

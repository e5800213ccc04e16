// Translates the value of -march into the CPU and the features that LLVM's target machine takes.
#pragma once

#include "dtiger/ir/TargetABI.h"

#include <optional>
#include <string>

namespace dtiger {

struct Subtarget {
  std::string cpu;
  std::string features; ///< Separated by commas.
};

/// `name` is a CPU, an instruction set, "native", or empty for the baseline of Debian's port.
/// Returns `nullopt` if it is unknown, or if its code cannot be linked with the runtime of `abi`.
std::optional<Subtarget> findSubtarget(const TargetABI &abi, llvm::StringRef name);

} // namespace dtiger

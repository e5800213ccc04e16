// The registers of the instruction that overflowed the stack, in a form common to all targets.
#pragma once

#include <csignal>
#include <cstdint>

namespace dtiger::runtime {

struct FaultContext {
  uintptr_t programCounter;
  uintptr_t stackPointer;
  uintptr_t linkRegister; ///< 0 on a target that has none.
  bool isPush;            ///< Whether the instruction decrements the stack pointer and stores.
};

/// `info` and `signalContext` are the arguments of a SIGSEGV handler.
FaultContext getFaultContext(const siginfo_t &info, const void *signalContext);

} // namespace dtiger::runtime

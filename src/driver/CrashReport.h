// Reports an internal compiler error (exit status 70) or memory exhaustion (exit status 1), with
// the current phase and input file.
#pragma once

#include <cstddef>

namespace dtiger {

/// Reports LLVM's fatal errors and failed allocations. `inputName` must outlive the compilation.
void installErrorHandlers(const char *inputName);

/// Reports fatal signals, including a stack overflow of the calling thread.
void installCrashHandlers();

/// Declares that resource limits restrict the stack below `top` to at most `size` bytes. Its
/// overflow is then reported as out of memory, not as an internal compiler error.
void setLimitedStack(const void *top, size_t size);

/// Sets the `phase` that a report names: a string literal such as "checking the types of".
void setCurrentPhase(const char *phase);

} // namespace dtiger

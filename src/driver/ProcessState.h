// Adapts the compiler to the signal dispositions and resource limits that it inherits.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

namespace dtiger {

/// Records the inherited signal dispositions, and sets those that the compiler needs.
void initializeSignals();

/// Restores the dispositions that `initializeSignals` recorded, for a program that runs in process.
void restoreSignals();

/// Calls `function` on a stack of `compilerStackBytes`, or on the largest stack that the resource
/// limits permit, with the crash handlers installed.
void runOnCompilerStack(llvm::function_ref<void()> function);

} // namespace dtiger

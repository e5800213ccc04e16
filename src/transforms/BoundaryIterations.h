// Separates the iterations at the borders of a stencil from the others.
//
// A loop with conditions such as `x > 0` and `x + 1 < width` gets a copy without those branches.
// When it reaches the first iteration in which all are true, it executes the copy for as long as
// they are, and then continues. The checks of the copy can be hoisted, and it can be vectorised.
#pragma once

#include "llvm/IR/PassManager.h"

namespace dtiger {

/// Returns whether a loop of `function` has been copied, and then invalidates its analyses.
bool separateBoundaryIterations(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

} // namespace dtiger

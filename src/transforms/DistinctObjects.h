// Proves at run time that the accesses of a loop do not alias. Two Tiger objects are either the
// same or disjoint, so one comparison of their addresses decides it for every element.
#pragma once

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"

namespace dtiger {

/// Marks the accesses of different loop-invariant objects in `loop` as not aliasing. Passes each
/// condition that this requires, computed in the preheader, to `emitGuard`, which must keep `loop`
/// from executing if it is false.
void separateObjects(llvm::Loop &loop, llvm::AAResults &aliasAnalysis,
                     llvm::function_ref<void(llvm::Value *)> emitGuard);

} // namespace dtiger

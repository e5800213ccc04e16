// The parts of tiger-vectorize-loops that tiger-multiversion-loops uses too.
#pragma once

#include "llvm/Analysis/LoopInfo.h"

namespace dtiger {

/// Returns whether the control flow of `loop` allows it to be vectorised correctly.
bool isVectorizationCandidate(llvm::Loop &loop, llvm::LoopInfo &loops);

} // namespace dtiger

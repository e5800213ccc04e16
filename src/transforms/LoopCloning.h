// Copies loops, and moves them into functions of their own.
#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

namespace dtiger {

/// Returns a clone of `loop`, which must be in loop-simplify and LCSSA form. The old preheader
/// branches to `loop` if `condition` is true, and else to the clone. Both get a new preheader.
llvm::Loop &versionLoop(llvm::Loop &loop, llvm::Value *condition, const llvm::Twine &suffix,
                        llvm::LoopInfo &loops, llvm::DominatorTree &dominators,
                        llvm::ScalarEvolution &scalarEvolution);

/// Returns the blocks to outline for `loop`.
llvm::SmallVector<llvm::BasicBlock *>
formLoopRegion(llvm::Loop &loop, llvm::DominatorTree &dominators, llvm::LoopInfo &loops);

/// Makes backtraces show `outlined` as `original`, from which it was extracted.
void markAsRegionOf(llvm::Function &outlined, const llvm::Function &original);

} // namespace dtiger

#include "LoopCloning.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace dtiger {

Loop &versionLoop(Loop &loop, Value *condition, const Twine &suffix, LoopInfo &loops,
                  DominatorTree &dominators, ScalarEvolution &scalarEvolution) {
  BasicBlock *guardBlock = loop.getLoopPreheader();
  BasicBlock *preheader = SplitBlock(guardBlock, guardBlock->getTerminator(), &dominators, &loops);
  ValueToValueMapTy valueMap;
  SmallVector<BasicBlock *> blocks;
  Loop *clone = cloneLoopWithPreheader(preheader, guardBlock, &loop, valueMap, suffix, &loops,
                                       &dominators, blocks);
  remapInstructionsInBlocks(blocks, valueMap);

  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (const auto &[exitingBlock, exitBlock] : exits) {
    for (PHINode &phi : exitBlock->phis()) {
      Value *value = phi.getIncomingValueForBlock(exitingBlock);
      Value *clonedValue = valueMap.lookup(value);
      phi.addIncoming(clonedValue ? clonedValue : value, cast<BasicBlock>(valueMap[exitingBlock]));
      scalarEvolution.forgetLcssaPhiWithNewPredecessor(&loop, &phi);
    }
  }
  // The clone must be reachable even if `condition` is constant. Expanding a SCEV may insert phis
  // anywhere in the function, and their incoming values from unreachable blocks would be poison.
  ReplaceInstWithInst(
      guardBlock->getTerminator(),
      BranchInst::Create(preheader, cast<BasicBlock>(valueMap[preheader]), condition));
  dominators.recalculate(*preheader->getParent());
  return *clone;
}

// These are the blocks of `loop`, its failure blocks, which `matchRuntimeCheck` requires, and a
// block of phis at each other exit. A result is stored for the caller where it is defined, and
// inside the loop that store would keep its object alive.
SmallVector<BasicBlock *> formLoopRegion(Loop &loop, DominatorTree &dominators, LoopInfo &loops) {
  formDedicatedExitBlocks(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
  formLCSSARecursively(loop, dominators, &loops, nullptr);
  SmallVector<BasicBlock *> region(loop.getBlocks());
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock *exit : exits) {
    if (!terminatesProgram(*exit))
      SplitBlock(exit, exit->getFirstNonPHIIt(), &dominators, &loops);
    region.push_back(exit);
  }
  return region;
}

void markAsRegionOf(Function &outlined, const Function &original) {
  markOutlined(outlined);
  DISubprogram *subprogram = original.getSubprogram();
  if (!subprogram)
    return;
  constexpr unsigned nameOperandIndex = 2;
  outlined.getSubprogram()->replaceOperandWith(nameOperandIndex, subprogram->getRawName());
  // The locations in `outlined` include the inlined calls, so that of its call must not.
  auto *call = cast<CallInst>(outlined.user_back());
  DILocation *location = call->getDebugLoc();
  while (location->getInlinedAt())
    location = location->getInlinedAt();
  call->setDebugLoc(location);
}

} // namespace dtiger

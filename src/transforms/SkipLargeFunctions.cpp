// Several LLVM passes take quadratic time in the size of a function. A large function that
// outlining could not split, such as one that creates a record with thousands of fields, is
// compiled as at -O0.
#include "InlineAdvisor.h"
#include "Passes.h"

#include "dtiger/ir/Metadata.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Merges the blocks that end nested conditionals, so that a call in a long `else if` chain is
/// still recognised as a tail call. From the outermost inwards, each merge moves only two values.
void mergeEmptyBlocks(Function &function) {
  const SmallVector<BasicBlock *> blocks(make_pointer_range(drop_begin(function)));
  for (BasicBlock *block : reverse(blocks))
    if (const auto *jump = dyn_cast<BranchInst>(block->getFirstNonPHIIt());
        jump && jump->isUnconditional())
      TryToSimplifyUncondBranchFromEmptyBlock(block);
}

} // namespace

PreservedAnalyses SkipLargeFunctionsPass::run(Module &module,
                                              ModuleAnalysisManager & /*analyses*/) {
  constexpr unsigned maxOptimizedSize = 25000;
  for (Function &function : module) {
    if (getHotInstructionCost(function, maxOptimizedSize) > maxOptimizedSize) {
      mergeEmptyBlocks(function);
      disableOptimization(function);
    }
  }
  return PreservedAnalyses::none();
}

} // namespace dtiger

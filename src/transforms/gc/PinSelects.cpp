// Keeps IndVarSimplify from sinking a select of pointers from before a loop to its exit. Both
// operands would then be roots during the loop, although the program has discarded one of them. An
// `llvm.fake.use` holds each such select in its block while that pass runs.
#include "Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace dtiger {

PreservedAnalyses PinSelectsPass::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  bool changed = false;
  for (Instruction &select : instructions(function)) {
    if (isa<SelectInst>(select) && select.getType()->isPointerTy() &&
        select.isUsedOutsideOfBlock(select.getParent())) {
      IRBuilder<>(select.getNextNode()).CreateIntrinsic(Intrinsic::fake_use, {&select});
      changed = true;
    }
  }
  return getPreservedAnalysesWithCFG(changed);
}

PreservedAnalyses UnpinSelectsPass::run(Function &function,
                                        FunctionAnalysisManager & /*analyses*/) {
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (PatternMatch::match(&instruction, PatternMatch::m_Intrinsic<Intrinsic::fake_use>())) {
      instruction.eraseFromParent();
      changed = true;
    }
  }
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger

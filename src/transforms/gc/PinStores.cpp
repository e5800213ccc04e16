// Keeps LICM and DSE from sinking or eliminating a store of a pointer.
//
// They assume that an allocation reads no memory of the program. But the collector does, and would
// retain every object reachable from the overwritten pointer, such as all former elements of a
// queue. So the stores of a function that may collect are volatile while those passes run.
#include "Passes.h"
#include "Safepoints.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace dtiger {
namespace {

void setPointerStoresVolatile(Function &function, bool isVolatile) {
  for (Instruction &instruction : instructions(function))
    if (auto *store = dyn_cast<StoreInst>(&instruction);
        store && store->getValueOperand()->getType()->isPointerTy())
      store->setVolatile(isVolatile);
}

} // namespace

PreservedAnalyses PinStoresPass::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  const Safepoints safepoints;
  if (any_of(instructions(function),
             [&](const Instruction &instruction) { return safepoints.mayCollect(instruction); }))
    setPointerStoresVolatile(function, true);
  return PreservedAnalyses::all();
}

PreservedAnalyses UnpinStoresPass::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  setPointerStoresVolatile(function, false);
  return PreservedAnalyses::all();
}

} // namespace dtiger

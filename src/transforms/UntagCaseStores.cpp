// LICM promotes a conditional store to an object that has not escaped, and then stores to it at
// each exit of the loop. In a dispatch case that is never selected, the store may have the address
// of one slot and the alias tag of another, so LICM would overlook the loop's assignments of that
// slot and undo them. This pass drops the tags of such stores. It must precede each run of LICM.
#include "DispatchTests.h"
#include "Passes.h"

#include "dtiger/ir/OpaqueSelector.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace dtiger {

PreservedAnalyses UntagCaseStoresPass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (getOpaqueSelectorFunctions(*function.getParent()).empty())
    return PreservedAnalyses::all();
  const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  const auto dispatchingLoops = findDispatchingLoops(function, loops);
  bool changed = false;
  for (const Loop *loop : loops) {
    if (!dispatchingLoops.contains(loop))
      continue;
    for (BasicBlock *block : loop->blocks()) {
      for (Instruction &instruction : *block) {
        auto *store = dyn_cast<StoreInst>(&instruction);
        if (!store)
          continue;
        // Rotating a loop may simplify a phi to one of its inputs.
        SmallVector<const Value *, 2> objects;
        getUnderlyingObjects(store->getPointerOperand(), objects);
        // An object that is allocated in the same block is only being initialised.
        if (any_of(objects, [&](const Value *object) {
              const auto *allocation = dyn_cast<Instruction>(object);
              return allocation && allocation->getParent() != block &&
                     isIdentifiedFunctionLocal(allocation);
            })) {
          store->setMetadata(LLVMContext::MD_tbaa, nullptr);
          changed = true;
        }
      }
    }
  }
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger

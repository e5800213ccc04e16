// Prepares optimised IR for another tool, whose output has its stack scanned conservatively.
//
// The collector then finds an object only through a word that points into it, and LLVM may keep
// only a derived pointer live, which can point outside the object. An `llvm.fake.use` after each
// safepoint keeps its base pointer live.
#include "BaseFinder.h"
#include "Passes.h"
#include "RootLiveness.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace dtiger {

PreservedAnalyses KeepAlivePass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const Safepoints safepoints(module);
  for (Function &function : module.getFunctionDefs()) {
    if (function.hasOptNone() || !safepoints.mayCollect(function))
      continue;
    const RootLiveness liveness = computeRootLiveness(function, safepoints);
    for (const Root &root : liveness.roots) {
      if (!root.hasDerivedAddress)
        continue;
      for (const unsigned index : root.getSafepointIndices()) {
        IRBuilder<> builder(liveness.safepoints[index]->getNextNode());
        builder.CreateIntrinsic(Intrinsic::fake_use, {},
                                getPointerOfBase(root.base, builder.GetInsertPoint()));
      }
    }
  }
  return PreservedAnalyses::none();
}

} // namespace dtiger

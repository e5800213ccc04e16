// SimplifyCFG speculates a conditional store that follows another access to its address, and drops
// its alias tag. This pass copies the tag of that access, so that the stores with a tag are again
// all the assignments of its field or variable. It must directly follow each SimplifyCFG that
// precedes `tiger-specialize` or `tiger-unbox-records`, before the other access is eliminated.
#include "Passes.h"

using namespace llvm;

namespace dtiger {

PreservedAnalyses RestoreStoreTagsPass::run(Function &function,
                                            FunctionAnalysisManager & /*analyses*/) {
  for (Instruction &instruction : instructions(function)) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    // No pass needs the tag of a global variable, which may have many users.
    if (!store || store->hasMetadata(LLVMContext::MD_tbaa) ||
        isa<Constant>(store->getPointerOperand()))
      continue;
    for (User *user : store->getPointerOperand()->users()) {
      const auto *access = cast<Instruction>(user);
      if (getLoadStorePointerOperand(access) == store->getPointerOperand() &&
          access->getParent() == store->getParent() && access->hasMetadata(LLVMContext::MD_tbaa)) {
        store->copyMetadata(*access, LLVMContext::MD_tbaa);
        break;
      }
    }
  }
  return PreservedAnalyses::all();
}

} // namespace dtiger

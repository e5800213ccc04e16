// Inlines the small string builtins, so that `ord(substring(s, i, 1))` becomes a load, and adds
// attributes to the remaining runtime declarations.
#include "Passes.h"
#include "RuntimeLibrary.h"

#include "dtiger/ir/Metadata.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace dtiger {

PreservedAnalyses InlineBuiltinsPass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const SmallVector<Function *> bodies = linkRuntime(module, runtime::Inlining::Early);
  addRuntimeAttributes(module);
  for (Function *body : bodies) {
    for (Instruction &instruction : instructions(*body))
      if (auto *load = dyn_cast<LoadInst>(&instruction))
        markStringBytesLoad(*load);
    // The use list is in reverse order of creation. In that order, splitting a block at each call
    // moves every instruction only once.
    for (User *user : make_early_inc_range(body->users())) {
      auto *call = cast<CallBase>(user);
      InlineFunctionInfo inlineInfo;
      if (!call->getFunction()->hasOptNone())
        InlineFunction(*call, inlineInfo);
    }
    body->deleteBody();
  }
  return PreservedAnalyses::none();
}

} // namespace dtiger

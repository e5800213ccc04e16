// Inlines a small recursive function into itself. Most of its calls reach the base case and return
// immediately, so this eliminates them along with their register saves and restores.
#include "InlineAdvisor.h"
#include "Passes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace dtiger {
namespace {

/// The maximum size of a function after it is inlined into itself.
constexpr unsigned maxInlinedSize = 200;

} // namespace

PreservedAnalyses InlineRecursionPass::run(Function &function,
                                           FunctionAnalysisManager & /*analyses*/) {
  const unsigned size = getHotInstructionCost(function, maxInlinedSize);
  SmallVector<CallInst *> calls = collectSelfCalls(function);
  unsigned projectedSize = size * (1 + calls.size());
  if (calls.empty() || function.hasFnAttribute(Attribute::NoInline) ||
      projectedSize > maxInlinedSize)
    return PreservedAnalyses::all();

  ValueToValueMapTy valueMap;
  Function *original = CloneFunction(&function, valueMap);
  constexpr unsigned maxDepth = 2;
  for (unsigned depth = 0; depth < maxDepth && projectedSize <= maxInlinedSize; ++depth) {
    for (CallInst *call : calls) {
      call->setCalledFunction(original);
      InlineFunctionInfo inlineInfo;
      InlineFunction(*call, inlineInfo);
    }
    calls = collectSelfCalls(function);
    projectedSize += size * calls.size();
  }
  original->eraseFromParent();
  return PreservedAnalyses::none();
}

} // namespace dtiger

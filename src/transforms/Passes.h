// The Tiger-specific passes, in execution order. Each is documented in its source file.
#pragma once

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

// X(class name without "Pass", name in pipelines and -mllvm -print-after=, IR unit)
#define TIGER_PASSES(X)                                                                            \
  X(PromoteMainFrame, "tiger-dissolve-main-frame", Module)                                         \
  X(SkipLargeFunctions, "tiger-skip-huge-functions", Module)                                       \
  X(InlineBuiltins, "tiger-inline-library", Module)                                                \
  X(Combine, "tiger-combine", Function)                                                            \
  X(PropagateRanges, "tiger-propagate-ranges", Module)                                             \
  X(FormSwitches, "tiger-form-switches", Function)                                                 \
  X(RestoreStoreTags, "tiger-restore-store-tags", Function)                                        \
  X(PropagateConstants, "tiger-propagate-constants", Module)                                       \
  X(SpecializeFunctions, "tiger-specialize", Module)                                               \
  X(SkipColdCode, "tiger-skip-cold-code", Module)                                                  \
  X(ExposeTailCalls, "tiger-expose-tail-calls", Function)                                          \
  X(MergeSubstringChecks, "tiger-merge-substring-checks", Function)                                \
  X(StackAllocateRecords, "tiger-local-records", Function)                                         \
  X(ConsToLoop, "tiger-cons-to-loop", Function)                                                    \
  X(UnboxRecords, "tiger-unbox-records", Module)                                                   \
  X(LimitLoops, "tiger-limit-loops", Module)                                                       \
  X(EraseUnreadRoots, "tiger-erase-unread-roots", Module)                                          \
  X(PlanTailCalls, "tiger-plan-tail-calls", Module)                                                \
  X(InlineRecursion, "tiger-inline-recursion", Function)                                           \
  X(UnrollShortLoops, "tiger-unroll-short-loops", Function)                                        \
  X(UntagCaseStores, "tiger-untag-case-stores", Function)                                          \
  X(PinStores, "tiger-pin-stores", Function)                                                       \
  X(PinSelects, "tiger-pin-selects", Function)                                                     \
  X(UnpinSelects, "tiger-unpin-selects", Function)                                                 \
  X(UnpinStores, "tiger-unpin-stores", Function)                                                   \
  X(SinkStores, "tiger-sink-stores", Function)                                                     \
  X(VectorizeSearches, "tiger-vectorize-searches", Function)                                       \
  X(InterchangeLoops, "tiger-interchange-loops", Function)                                         \
  X(HoistChecks, "tiger-hoist-checks", Function)                                                   \
  X(ExposeSelectors, "tiger-expose-selectors", Function)                                           \
  X(DivideByInvariants, "tiger-divide-by-invariants", Function)                                    \
  X(MultiversionLoops, "tiger-multiversion-loops", Module)                                         \
  X(VectorizeLoops, "tiger-vectorize-loops", Function)                                             \
  X(SinkBarriers, "tiger-sink-barriers", Function)                                                 \
  X(PrefetchElements, "tiger-prefetch-elements", Function)                                         \
  X(DivideByConstants, "tiger-divide-by-constants", Function)                                      \
  X(TabulateByteTests, "tiger-tabulate-byte-tests", Function)                                      \
  X(PrefetchChildren, "tiger-prefetch-children", Function)                                         \
  X(ExpandRuntime, "tiger-expand-runtime", Module)                                                 \
  X(RegisterRoots, "tiger-register-roots", Module)                                                 \
  X(GuaranteeTailCalls, "tiger-guarantee-tail-calls", Module)                                      \
  X(LowerRoots, "tiger-lower-roots", Module)                                                       \
  X(KeepAlive, "tiger-keep-alive", Module)

namespace dtiger {

#define DECLARE_PASS(id, name, IRUnit)                                                             \
  struct id##Pass : llvm::PassInfoMixin<id##Pass> {                                                \
    static llvm::PreservedAnalyses run(llvm::IRUnit &, llvm::IRUnit##AnalysisManager &);           \
  };
TIGER_PASSES(DECLARE_PASS)
#undef DECLARE_PASS

inline llvm::PreservedAnalyses getPreservedAnalyses(bool changed) {
  return changed ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

/// Like `getPreservedAnalyses`, for a pass that does not modify the control-flow graph.
inline llvm::PreservedAnalyses getPreservedAnalysesWithCFG(bool changed) {
  return getPreservedAnalyses(changed).preserveSet<llvm::CFGAnalyses>();
}

inline llvm::SmallVector<llvm::CallInst *> collectSelfCalls(llvm::Function &function) {
  llvm::SmallVector<llvm::CallInst *> calls;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        call && call->getCalledFunction() == &function)
      calls.push_back(call);
  return calls;
}

} // namespace dtiger

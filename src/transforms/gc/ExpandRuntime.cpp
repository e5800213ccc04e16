// Inlines allocation, the write barrier and the other fast paths that access the runtime's state.
// Their attributes declared that state inaccessible, which inlining invalidates, so those
// attributes and all that LLVM inferred from them are removed first. No pass that uses alias
// analysis may follow.
#include "DispatchTests.h"
#include "Passes.h"
#include "RuntimeLibrary.h"
#include "Safepoints.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/RuntimeFunction.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace dtiger {
namespace {

/// LLVM eliminates a field's initialising store if the field is overwritten before any load, but
/// the collector may scan it in between. Stores null to each pointer field of `allocation` that is
/// not initialised before the next safepoint.
void clearUninitializedPointers(CallInst &allocation, const Safepoints &safepoints) {
  const AllocatedLayout layout = getRecordLayout(allocation);
  const uint64_t wordSize = allocation.getDataLayout().getPointerSize();
  BitVector uninitializedWords(layout.size / wordSize);
  for (const runtime::SlotSegment &segment : layout.segments) {
    const uint64_t firstWord = segment.offset / wordSize;
    uninitializedWords.set(firstWord, firstWord + segment.referenceCount);
    for (unsigned index = 0; index < segment.stringCount; ++index)
      uninitializedWords.set(
          (segment.getStringsOffset(wordSize) + index * sizeof(runtime::String)) / wordSize);
  }

  for (Instruction *next = allocation.getNextNode();
       next && uninitializedWords.any() && !safepoints.mayCollect(*next);
       next = next->getNextNode()) {
    auto *store = dyn_cast<StoreInst>(next);
    int64_t offset = 0;
    if (store && store->getValueOperand()->getType()->isPointerTy() &&
        GetPointerBaseWithConstantOffset(store->getPointerOperand(), offset,
                                         store->getDataLayout()) == &allocation)
      uninitializedWords.reset(offset / wordSize);
  }

  IRBuilder<> builder(allocation.getNextNode());
  for (const unsigned wordIndex : uninitializedWords.set_bits())
    builder.CreateStore(
        ConstantPointerNull::get(builder.getPtrTy()),
        builder.CreateInBoundsPtrAdd(&allocation, builder.getInt64(wordIndex * wordSize)));
}

void stripMemoryAttributes(Function &function) {
  AttributeMask invalidAttributes;
  for (const Attribute::AttrKind kind :
       {Attribute::Memory, Attribute::NoFree, Attribute::AllocKind, Attribute::AllocSize,
        Attribute::NoAlias, Attribute::Captures, Attribute::ReadNone, Attribute::ReadOnly,
        Attribute::WriteOnly, Attribute::Initializes})
    invalidAttributes.addAttribute(kind);
  invalidAttributes.addAttribute("alloc-family");
  function.removeFnAttrs(invalidAttributes);
  function.removeRetAttrs(invalidAttributes);
  for (unsigned index = 0; index < function.arg_size(); ++index)
    function.removeParamAttrs(index, invalidAttributes);
  removeSCCIndex(function);
  for (Instruction &instruction : instructions(function))
    if (isa<CallInst>(instruction))
      instruction.setMetadata(LLVMContext::MD_tbaa, nullptr);
}

/// The path of `concat` that prepends in place is dead for a slice of a literal, but its store has
/// an offset of `viewCapacity` from that literal, which no relocation can hold.
void eraseStoresToConstants(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    const auto *variable =
        store ? dyn_cast<GlobalVariable>(getUnderlyingObject(store->getPointerOperand())) : nullptr;
    if (variable && variable->isConstant())
      store->eraseFromParent();
  }
}

/// Appends to `calls` the runtime calls in `function` that are profitable to inline.
void collectHotCalls(Function &function, const LoopInfo &loops,
                     SmallVectorImpl<CallInst *> &calls) {
  const bool isRecursive = !collectSelfCalls(function).empty();
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->getCalledFunction() ||
        getRuntimeInlining(*call->getCalledFunction()) != runtime::Inlining::Late)
      continue;
    // These functions are too large to inline outside loops and recursive functions.
    const bool hasLargeBody = isCallOf(call, "tiger_concat") ||
                              isCallOf(call, "tiger_concat_first") || isCallOf(call, "tiger_print");
    const bool isInLoop = loops.getLoopFor(call->getParent());
    if (!isInLoop && ((hasLargeBody && !isRecursive) || isEntryPoint(function)))
      continue;
    if (!isInLoop && isWriteBarrier(call))
      call->setCalledFunction(
          RUNTIME_FUNCTION(*function.getParent(), tiger_write_barrier_outlined));
    calls.push_back(call);
  }
}

} // namespace

PreservedAnalyses ExpandRuntimePass::run(Module &module, ModuleAnalysisManager &analyses) {
  auto &functionAnalyses =
      analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
  exposeRemainingSelectors(module);
  const Safepoints safepoints(module);
  SmallVector<CallInst *> calls;
  for (Function &function : module) {
    if (!function.isIntrinsic())
      stripMemoryAttributes(function);
    if (function.isDeclaration() || function.hasOptNone())
      continue;
    for (Instruction &instruction : instructions(function))
      if (isRecordAllocation(&instruction))
        clearUninitializedPointers(cast<CallInst>(instruction), safepoints);
    collectHotCalls(function, functionAnalyses.getResult<LoopAnalysis>(function), calls);
  }
  if (calls.empty())
    return PreservedAnalyses::none();

  const SmallVector<Function *> bodies = linkRuntime(module, runtime::Inlining::Late);
  // In reverse order, so that splitting a block at each call moves every instruction only once.
  for (CallInst *call : reverse(calls)) {
    InlineFunctionInfo inlineInfo;
    InlineFunction(*call, inlineInfo);
  }
  for (Function *body : bodies)
    body->deleteBody();
  for (Function &function : module)
    eraseStoresToConstants(function);
  return PreservedAnalyses::none();
}

} // namespace dtiger

// Prefetches the strings or records that a loop will compare a few elements later, as in the merge
// or the partition of a sort.
//
// The branch on such a comparison is unpredictable, so the processor cannot run ahead to the next
// element, and would wait for one cache miss after another.
#include "LoopChecks.h"
#include "Passes.h"
#include "Speculation.h"

#include "dtiger/ir/Metadata.h"
#include "runtime/abi/Abi.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

constexpr int64_t prefetchedElementDistance = 8;
/// The longest chain is that of a string in a record: field, bytes, mask, byte swap, comparison.
constexpr unsigned maxKeyDepth = 6;
constexpr unsigned maxStepDepth = 3;

/// Returns the load of an array element from whose object the sort key `key` is read, or null.
LoadInst *findElementOfKey(Value *key, const Loop &loop, unsigned depth = 0,
                           bool isAddress = false) {
  auto *instruction = dyn_cast<Instruction>(key);
  if (!instruction || !loop.contains(instruction) || depth > maxKeyDepth)
    return nullptr;
  if (auto *load = dyn_cast<LoadInst>(key)) {
    // An access with a variable offset reads an element, or a mask from a table.
    if (findAccessedArray(*load))
      return isAddress ? load : nullptr;
    return getArrayOfLengthLoad(load)
               ? nullptr
               : findElementOfKey(load->getPointerOperand(), loop, depth + 1, /*isAddress=*/true);
  }
  if (auto *address = dyn_cast<GetElementPtrInst>(key))
    return address->hasAllConstantIndices()
               ? findElementOfKey(address->getPointerOperand(), loop, depth + 1, isAddress)
               : nullptr;
  if (!isa<ZExtInst, SExtInst>(key) && !match(key, m_And(m_Value(), m_Value())) &&
      !match(key, m_BSwap(m_Value())))
    return nullptr;
  for (Value *operand : instruction->operands())
    if (LoadInst *element = findElementOfKey(operand, loop, depth + 1))
      return element;
  return nullptr;
}

/// Returns 1 or -1 if `next` is `variable` plus that step, perhaps only on some paths, and else 0.
int64_t getOptionalStep(Value *next, PHINode &variable, unsigned depth = 0) {
  const APInt *step = nullptr;
  if (match(next, m_Add(m_Specific(&variable), m_APInt(step))))
    return step->abs().isOne() ? step->getSExtValue() : 0;
  if (next != &variable && isa<PHINode, SelectInst>(next) && depth < maxStepDepth &&
      cast<User>(next)->getNumOperands() <= 4)
    for (Value *input : cast<User>(next)->operands())
      if (const int64_t inputStep = getOptionalStep(input, variable, depth + 1))
        return inputStep;
  return 0;
}

/// Returns the direction in which `loop` steps `index`: 1, -1, or 0 if it is unknown.
int64_t getIndexDirection(Value *index, const Loop &loop) {
  match(index, m_ZExtOrSExt(m_Value(index)));
  if (Value *operand = nullptr; match(index, m_Add(m_Value(operand), m_Constant())))
    index = operand;
  auto *variable = dyn_cast<PHINode>(index);
  return variable && variable->getParent() == loop.getHeader()
             ? getOptionalStep(variable->getIncomingValueForBlock(loop.getLoopLatch()), *variable)
             : 0;
}

/// Prefetches the object of a later element than the one that `element` loads.
bool prefetchLaterElement(LoadInst &element, const Loop &loop) {
  Value *array = findAccessedArray(element);
  auto *address = dyn_cast<GetElementPtrInst>(element.getPointerOperand());
  if (!loop.isLoopInvariant(array) || !address || address->getNumIndices() != 1 ||
      !match(address->getPointerOperand(),
             m_PtrAdd(m_Specific(array), m_SpecificInt(sizeof(runtime::Array)))))
    return false;
  Value *index = address->getOperand(1);
  const int64_t direction = getIndexDirection(index, loop);
  if (direction == 0)
    return false;

  // The array is not empty here. An index that is out of bounds is replaced with the last one.
  IRBuilder<> builder(&element);
  LoadInst *length = builder.CreateLoad(builder.getInt32Ty(), array, "length");
  markArrayLengthLoad(*length);
  Value *laterIndex = builder.CreateBinaryIntrinsic(
      Intrinsic::umin,
      builder.CreateAdd(
          builder.CreateTrunc(index, length->getType()),
          ConstantInt::getSigned(length->getType(), direction * prefetchedElementDistance)),
      builder.CreateSub(length, builder.getInt32(1)));
  Value *laterAddress =
      builder.CreateGEP(address->getSourceElementType(), address->getPointerOperand(),
                        builder.CreateZExt(laterIndex, index->getType()));
  emitPointeePrefetch(builder, laterAddress, "later_element");
  return true;
}

} // namespace

PreservedAnalyses PrefetchElementsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  SmallPtrSet<LoadInst *, 4> visitedElements;
  bool changed = false;
  for (BasicBlock &block : function) {
    const Loop *loop = loops.getLoopFor(&block);
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!loop || !loop->getLoopLatch() || areLoopPassesDisabled(*loop) || !branch ||
        branch->isUnconditional() || matchRuntimeCheck(block, *loop))
      continue;
    auto *compare = dyn_cast<ICmpInst>(branch->getCondition());
    if (!compare || !compare->isRelational() || isa<Constant>(compare->getOperand(1)))
      continue;
    for (Value *key : compare->operands())
      if (LoadInst *element = findElementOfKey(key, *loop);
          element && visitedElements.insert(element).second)
        changed |= prefetchLaterElement(*element, *loop);
  }
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger

// Replaces the write barriers of a loop that assigns consecutive elements of an array, as a copy, a
// merge or an insertion does, with one barrier for the range at each exit. The loop must have no
// safepoint, so that no collection can miss the assigned slots.
#include "LoopChecks.h"
#include "Passes.h"
#include "Safepoints.h"
#include "Speculation.h"

#include "dtiger/ir/RuntimeFunction.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

/// Limits the time that a loop with many barriers takes.
constexpr size_t maxSunkBarrierCount = 8;
constexpr unsigned maxAddressDepth = 6;

/// Returns the constant by which `value` changes in each iteration of `loop`, if there is one.
std::optional<int64_t> getIterationStride(Value *value, const Loop &loop, unsigned depth = 0) {
  if (loop.isLoopInvariant(value))
    return 0;
  auto &instruction = *cast<Instruction>(value);
  if (auto *phi = dyn_cast<PHINode>(value)) {
    const APInt *step = nullptr;
    return phi->getParent() == loop.getHeader() &&
                   match(phi->getIncomingValueForBlock(loop.getLoopLatch()),
                         m_Add(m_Specific(phi), m_APInt(step))) &&
                   step->abs().isOne()
               ? std::optional(step->getSExtValue())
               : std::nullopt;
  }
  if (depth == maxAddressDepth || !isPureOperation(instruction))
    return std::nullopt;
  const auto getOperandStride = [&](Value *operand) {
    return getIterationStride(operand, loop, depth + 1);
  };
  // An index that was widened is truncated again if arithmetic on it may wrap.
  if (isa<TruncInst>(value) && value->getType()->isIntegerTy(32))
    return getOperandStride(instruction.getOperand(0));
  return combineStrides(instruction, getOperandStride);
}

/// Emits `value`, which has a stride, for the first iteration of `loop`.
Value *emitFirstValue(Value *value, const Loop &loop, IRBuilder<> &builder) {
  if (loop.isLoopInvariant(value))
    return value;
  if (auto *phi = dyn_cast<PHINode>(value))
    return phi->getIncomingValueForBlock(loop.getLoopPreheader());
  return cloneSpeculatively(*cast<Instruction>(value), builder,
                            [&](Value *operand) { return emitFirstValue(operand, loop, builder); });
}

/// Returns whether each path from the header of `loop` to its latch includes one of `barriers`.
bool executesInEachIteration(ArrayRef<CallInst *> barriers, const Loop &loop) {
  df_iterator_default_set<BasicBlock *> visited;
  for (CallInst *barrier : barriers)
    visited.insert(barrier->getParent());
  SmallVector<BasicBlock *> exits;
  loop.getExitBlocks(exits);
  visited.insert(exits.begin(), exits.end());
  return !is_contained(depth_first_ext(loop.getHeader(), visited), loop.getLoopLatch());
}

/// Sinks `barriers`, which have the same array and the same slot, out of `loop`.
bool sinkBarriers(ArrayRef<CallInst *> barriers, const Loop &loop) {
  Module &module = *barriers.front()->getModule();
  Value *array = barriers.front()->getArgOperand(0);
  Value *slot = barriers.front()->getArgOperand(1);
  const int64_t stride = getIterationStride(slot, loop).value_or(0);
  const uint64_t slotSize = std::abs(stride);
  if ((slotSize != module.getDataLayout().getPointerSize() &&
       slotSize != sizeof(runtime::String)) ||
      !executesInEachIteration(barriers, loop))
    return false;

  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  // The operands may be poison if the loop exits before its first store.
  Value *firstSlot = builder.CreateFreeze(emitFirstValue(slot, loop, builder), "first_slot");
  SSAUpdater endSlots;
  endSlots.Initialize(slot->getType(), "end_slot");
  endSlots.AddAvailableValue(loop.getLoopPreheader(), firstSlot);
  for (CallInst *barrier : barriers) {
    builder.SetInsertPoint(barrier);
    endSlots.AddAvailableValue(
        barrier->getParent(),
        builder.CreatePtrAdd(barrier->getArgOperand(1), builder.getInt64(stride), "next_slot"));
  }
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  const Safepoints safepoints;
  for (BasicBlock *exit : exits) {
    if (terminatesProgram(*exit) && none_of(*exit, [&](const Instruction &instruction) {
          return safepoints.mayCollect(instruction);
        }))
      continue;
    Value *endSlot = endSlots.GetValueInMiddleOfBlock(exit);
    builder.SetInsertPoint(exit->getFirstInsertionPt());
    builder.SetCurrentDebugLocation(barriers.front()->getDebugLoc());
    builder.CreateCall(RUNTIME_FUNCTION(module, tiger_write_barrier_range),
                       {builder.CreateFreeze(array), firstSlot, endSlot,
                        ConstantInt::getSigned(builder.getInt32Ty(), stride)});
  }
  for (CallInst *barrier : barriers)
    barrier->eraseFromParent();
  return true;
}

/// Returns the barriers of `loop` whose object is invariant, or none if `loop` has a safepoint.
SmallVector<CallInst *> collectSinkableBarriers(const Loop &loop) {
  const Safepoints safepoints;
  SmallVector<CallInst *> barriers;
  for (BasicBlock *block : loop.blocks()) {
    for (Instruction &instruction : *block) {
      if (safepoints.mayCollect(instruction))
        return {};
      if (isWriteBarrier(&instruction) && loop.isLoopInvariant(instruction.getOperand(0)))
        barriers.push_back(cast<CallInst>(&instruction));
    }
  }
  return barriers;
}

} // namespace

PreservedAnalyses SinkBarriersPass::run(Function &function, FunctionAnalysisManager &analyses) {
  bool changed = false;
  for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm() || areLoopPassesDisabled(*loop))
      continue;
    const SmallVector<CallInst *> barriers = collectSinkableBarriers(*loop);
    if (barriers.size() > maxSunkBarrierCount)
      continue;
    SmallMapVector<std::pair<Value *, const SCEV *>, SmallVector<CallInst *, 2>, 2> groups;
    for (CallInst *barrier : barriers)
      groups[{barrier->getArgOperand(0), analyses.getResult<ScalarEvolutionAnalysis>(function)
                                             .getSCEV(barrier->getArgOperand(1))}]
          .push_back(barrier);
    for (const auto &[key, group] : groups)
      changed |= sinkBarriers(group, *loop);
  }
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger

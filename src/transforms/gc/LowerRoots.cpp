// Makes the roots of each function visible to the collector, in a linked list of root frames.
//
// This runs after optimisation, when it is known which pointers are live across which calls. A root
// is stored once in a slot of the function's root frame, and before each safepoint the frame's root
// map is set to the live slots. The collector pins those objects, so nothing is reloaded.
//
// An optimised function links its root frame only between its first and its last call that has
// roots, so a path without such a call has no overhead. The slow path of an inlined allocation
// passes the root frame and the root map as arguments, so the frame need not be linked.
#include "BaseFinder.h"
#include "Passes.h"
#include "RootFrameLayout.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/Partitions.h"
#include "dtiger/ir/RuntimeFunction.h"
#include "dtiger/ir/RuntimeInfo.h"
#include "dtiger/transforms/Optimizer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Returns the variable that points to the innermost root frame.
Constant *getRootFrameListHead(Module &module) {
  constexpr StringLiteral name = "tiger.root_frames";
  auto *type = PointerType::getUnqual(module.getContext());
  return module.getOrInsertGlobal(name, type, [&] {
    return createInternalVariable(module, ConstantPointerNull::get(type), name);
  });
}

bool isAllocationSlowPath(const CallInst &call) {
  return isCallOf(&call, "tiger_refill_allocator");
}

class RootLowering {
public:
  RootLowering(Function &function, const RootLiveness &liveness, RootFrameLayout &layout,
               bool isOptimized)
      : function(function), liveness(liveness), layout(layout), isOptimized(isOptimized),
        builder(function.getContext()), listHead(getRootFrameListHead(*function.getParent())) {}

  void lowerFunction() {
    layout.createFrame();
    if (isOptimized && !liveness.roots.empty()) {
      dominators.recalculate(function);
      loops.analyze(dominators);
    }
    for (const auto [index, safepoint] : enumerate(liveness.safepoints)) {
      safepoint->setTailCall(false); // The collector reads this function's stack.
      if (!isAllocationSlowPath(*safepoint)) {
        blockStates[safepoint->getParent()].calls.push_back(index);
      } else {
        safepoint->setArgOperand(1, layout.getFrame());
        safepoint->setArgOperand(2, layout.getRootMap(index));
      }
    }
    for (size_t rootIndex = 0; rootIndex < liveness.roots.size(); ++rootIndex)
      storeRoot(rootIndex);
    if (isOptimized)
      linkFrameAroundCalls();
    else
      linkFrameForWholeFunction();
  }

private:
  struct BlockState {
    SmallVector<unsigned, 2> calls;  ///< The safepoints other than allocation slow paths.
    bool followsRootedCall = false;  ///< Whether a path to the block's start has a call with roots.
    bool precedesRootedCall = false; ///< Whether a path from the block's end has one.
    bool isLinkedAtStart = false;
    bool isLinkedAtEnd = false;
  };

  void emitRootStore(size_t rootIndex, BasicBlock::iterator position) {
    builder.SetInsertPoint(position);
    builder.CreateStore(getPointerOfBase(liveness.roots[rootIndex].base, position),
                        layout.emitSlotAddress(builder, rootIndex));
  }

  /// Stores a root at a point that dominates all its calls, and again on any allocation slow path
  /// that this point does not dominate.
  void storeRoot(size_t rootIndex) {
    const Root &root = liveness.roots[rootIndex];
    auto *definition = dyn_cast<Instruction>(root.base);
    SmallVector<Instruction *> slowPaths;
    Instruction *position = nullptr;
    if (isOptimized) {
      for (const unsigned index : root.getSafepointIndices()) {
        CallInst *safepoint = liveness.safepoints[index];
        if (isAllocationSlowPath(*safepoint))
          slowPaths.push_back(safepoint);
        else
          position =
              position ? dominators.findNearestCommonDominator(position, safepoint) : safepoint;
      }
    }
    if (position) {
      position = hoistPositionOutOfLoops(position, definition);
      erase_if(slowPaths,
               [&](Instruction *slowPath) { return dominators.dominates(position, slowPath); });
    }
    constexpr size_t maxSlowPathStoreCount = 4;
    if (!isOptimized || slowPaths.size() > maxSlowPathStoreCount) {
      Instruction *previous = definition ? definition : layout.getFrame();
      emitRootStore(rootIndex, isa<PHINode>(previous) ? previous->getParent()->getFirstInsertionPt()
                                                      : std::next(previous->getIterator()));
      return;
    }
    if (position)
      emitRootStore(rootIndex, position->getIterator());
    for (Instruction *slowPath : slowPaths)
      emitRootStore(rootIndex, slowPath->getIterator());
  }

  Instruction *hoistPositionOutOfLoops(Instruction *position, const Instruction *definition) {
    for (const Loop *loop = nullptr; (loop = loops.getLoopFor(position->getParent())) &&
                                     !(definition && loop->contains(definition));)
      position = dominators[loop->getHeader()]->getIDom()->getBlock()->getTerminator();
    return position;
  }

  void emitFrameLink(BasicBlock::iterator position) {
    builder.SetInsertPoint(position);
    builder.CreateStore(builder.CreateLoad(builder.getPtrTy(), listHead), layout.getFrame());
    builder.CreateStore(layout.getFrame(), listHead);
  }

  void emitFrameUnlink(BasicBlock::iterator position) {
    builder.SetInsertPoint(position);
    builder.CreateStore(builder.CreateLoad(builder.getPtrTy(), layout.getFrame()), listHead);
  }

  void emitRootMapStore(Constant *map, BasicBlock::iterator position) {
    builder.SetInsertPoint(position);
    builder.CreateStore(map, layout.emitRootMapAddress(builder));
  }

  /// Stores the root map before each of `calls`, which are in one block, unless it is `currentMap`.
  /// Returns the root map that the frame has after them.
  Constant *storeRootMaps(ArrayRef<unsigned> calls, Constant *currentMap) {
    for (const unsigned index : calls)
      if (Constant *map = layout.getRootMap(index); std::exchange(currentMap, map) != map)
        emitRootMapStore(map, liveness.safepoints[index]->getIterator());
    return currentMap;
  }

  /// Between blocks the root map selects only the allocas, so most calls need no store, and a call
  /// that a debugger makes finds valid roots.
  void linkFrameForWholeFunction() {
    const BasicBlock::iterator start = std::next(layout.getFrame()->getIterator());
    emitFrameLink(start);
    emitRootMapStore(layout.getAllocaRootMap(), start);
    for (BasicBlock *block : liveness.blocks) {
      const ArrayRef<unsigned> calls = blockStates[block].calls;
      if (storeRootMaps(calls, layout.getAllocaRootMap()) != layout.getAllocaRootMap())
        emitRootMapStore(layout.getAllocaRootMap(), block->getTerminator()->getIterator());
      if (auto *exit = dyn_cast<ReturnInst>(block->getTerminator())) {
        auto *call = dyn_cast_or_null<CallInst>(exit->getPrevNode());
        emitFrameUnlink(call && isTailCall(*call) ? call->getIterator() : exit->getIterator());
      }
    }
  }

  bool hasRootedCall(const BlockState &state) const {
    return any_of(state.calls, [&](unsigned index) { return layout.hasRootsAt(index); });
  }

  /// Sets `flag` in every block that `getNeighbors` reaches from a block with a rooted call.
  template <typename Neighbors> void propagateFlag(bool BlockState::*flag, Neighbors getNeighbors) {
    SmallVector<BasicBlock *> worklist;
    for (BasicBlock *block : liveness.blocks)
      if (hasRootedCall(blockStates[block]))
        worklist.push_back(block);
    while (!worklist.empty())
      for (BasicBlock *neighbor : getNeighbors(worklist.pop_back_val()))
        if (!std::exchange(blockStates[neighbor].*flag, true))
          worklist.push_back(neighbor);
  }

  void linkFrameAroundCalls() {
    propagateFlag(&BlockState::followsRootedCall,
                  [](BasicBlock *block) { return successors(block); });
    propagateFlag(&BlockState::precedesRootedCall,
                  [](BasicBlock *block) { return predecessors(block); });
    for (BasicBlock *block : liveness.blocks)
      linkFrameInBlock(blockStates[block]);
    for (BasicBlock *block : liveness.blocks)
      linkFrameOnEdges(*block);
  }

  void linkFrameInBlock(BlockState &state) {
    const bool hasCall = hasRootedCall(state);
    state.isLinkedAtStart = state.followsRootedCall && (hasCall || state.precedesRootedCall);
    state.isLinkedAtEnd = state.precedesRootedCall && (hasCall || state.followsRootedCall);
    ArrayRef<unsigned> calls = state.calls;
    if (!state.isLinkedAtStart)
      calls = calls.drop_until([&](unsigned index) { return layout.hasRootsAt(index); });
    while (!state.isLinkedAtEnd && !calls.empty() && !layout.hasRootsAt(calls.back()))
      calls = calls.drop_back();
    storeRootMaps(calls, nullptr);
    if (hasCall && !state.isLinkedAtStart)
      emitFrameLink(liveness.safepoints[calls.front()]->getIterator());
    if (hasCall && !state.isLinkedAtEnd)
      emitFrameUnlink(std::next(liveness.safepoints[calls.back()]->getIterator()));
  }

  void linkFrameOnEdges(BasicBlock &block) {
    const bool isLinked = blockStates[&block].isLinkedAtEnd;
    Instruction *terminator = block.getTerminator();
    const SmallSetVector<BasicBlock *, 2> targets(from_range, successors(&block));
    for (BasicBlock *target : targets) {
      if (blockStates[target].isLinkedAtStart == isLinked ||
          (terminatesProgram(*target) && blockStates[target].calls.empty()))
        continue;
      BasicBlock::iterator position = terminator->getIterator();
      if (target->getUniquePredecessor())
        position = target->getFirstInsertionPt();
      else if (targets.size() > 1)
        position =
            SplitKnownCriticalEdge(
                terminator, GetSuccessorNumber(&block, target),
                CriticalEdgeSplittingOptions().setMergeIdenticalEdges().setKeepOneInputPHIs())
                ->begin();
      if (isLinked)
        emitFrameUnlink(position);
      else
        emitFrameLink(position);
    }
  }

  Function &function;
  const RootLiveness &liveness;
  RootFrameLayout &layout;
  const bool isOptimized;
  IRBuilder<> builder;
  Constant *listHead;
  DenseMap<const BasicBlock *, BlockState> blockStates;
  DominatorTree dominators;
  LoopInfo loops;
};

/// Tells the runtime that the program has precise roots.
void registerRootFrameListHead(Function &entryPoint) {
  Module &module = *entryPoint.getParent();
  BasicBlock &entry = entryPoint.getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  builder.CreateCall(RUNTIME_FUNCTION(module, tiger_set_root_frames), getRootFrameListHead(module));
}

void lowerRoots(Function &function, const Safepoints &safepoints, bool isOptimized) {
  if (!safepoints.mayCollect(function))
    return;
  const RootLiveness liveness = computeRootLiveness(function, safepoints);
  RootFrameLayout layout(function, liveness);
  if (!liveness.roots.empty() || (layout.hasAllocaRoots() && !liveness.safepoints.empty()))
    RootLowering(function, liveness, layout, isOptimized).lowerFunction();
  if (isEntryPoint(function))
    registerRootFrameListHead(function);
}

} // namespace

void lowerRoots(Function &function) {
  // Callees usually precede their callers, so most functions that cannot collect are recognised.
  const Safepoints safepoints;
  if (none_of(instructions(function), [&](const Instruction &instruction) {
        return safepoints.mayCollect(instruction) &&
               cast<CallInst>(instruction).getCalledFunction() != &function;
      }))
    function.addFnAttr(Safepoints::leafAttribute);
  lowerRoots(function, safepoints, /*isOptimized=*/false);
}

void lowerRoots(Module &module) {
  const Safepoints safepoints(module);
  for (Function &function : module.getFunctionDefs())
    lowerRoots(function, safepoints, /*isOptimized=*/false);
}

PreservedAnalyses LowerRootsPass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const Safepoints safepoints(module);
  for (Function &function : module.getFunctionDefs()) {
    // The code generator could otherwise move such a load past the last safepoint that roots it.
    for (Instruction &instruction : instructions(function))
      instruction.setMetadata(LLVMContext::MD_invariant_load, nullptr);
    lowerRoots(function, safepoints, !function.hasOptNone());
  }
  return PreservedAnalyses::none();
}

} // namespace dtiger

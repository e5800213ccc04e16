// Vectorises loops that search arrays, such as `while a[i] < pivot do i := i + 1`. LLVM does not,
// because it cannot prove that the elements after the exit exist.
//
// An iteration is idle if it only loads, compares and steps induction variables. Before each scalar
// iteration, a vector loop counts the idle iterations that follow and skips them. That also removes
// the branch misprediction at the end of a short search. Iterations that are not idle may exit the
// loop or do any work, as in `for v := 0 to n - 1 do if edge[v] & not(seen[v]) then visit(v)`.
//
// The first lane of a vector load is an element that passes its check. The other lanes may be
// outside the array, but never on another page, and they are not skipped.
#include "DispatchTests.h"
#include "LoopChecks.h"
#include "Passes.h"
#include "Poison.h"
#include "Speculation.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/TargetABI.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

constexpr size_t maxIdleSize = 48;
constexpr size_t maxLoadCount = 4;
constexpr unsigned minSearchTripCount = 8;
constexpr unsigned scalarIterationCount = 3;
constexpr size_t maxSearchingLoopSize = 60;
constexpr uint64_t pageSize = 4096;

/// A comparison of an induction variable with an invariant, which is true in an idle iteration.
struct Bound {
  Comparison comparison;
  int64_t stride; ///< That of `comparison.left`: -1, 0 or 1.
};

class SearchVectorizer {
public:
  SearchVectorizer(Loop &searchLoop, LoopInfo &loopInfo)
      : loop(searchLoop), loops(loopInfo), builder(loop.getHeader()->getContext()) {}

  bool analyzeLoop() {
    return loop.getLoopLatch() && findIdleBlocks() && isProfitable() && findSteps() &&
           all_of(idleBlocks, [&](BasicBlock *block) { return analyzeBranch(*block); }) &&
           !loads.empty() && loads.size() <= maxLoadCount &&
           all_of(invariants, [](Value *value) { return removePoisonSources(*value); });
  }

  void emitVectorLoop(bool isUnpredictable) {
    const bool isPureSearch = idleBlocks.size() == loop.getNumBlocks();
    if (isPureSearch)
      disableLoopPasses(loop);
    laneCount =
        all_of(loads, [](LoadInst *load) { return load->getType()->isIntegerTy(8); }) ? 16 : 8;
    BasicBlock *header = loop.getHeader();
    const SmallVector<Use *> uses = collectInductionUses();
    scalarBlock = BasicBlock::Create(header->getContext(), "search.scalar", header->getParent(),
                                     header->getNextNode());
    vectorLoop = loops.AllocateLoop();
    loop.addChildLoop(vectorLoop);
    BasicBlock *vectorHeader = createBlock("search.vector");
    builder.SetInsertPoint(vectorHeader);
    for (const auto &[variable, step] : steps) {
      if (step == 0)
        continue;
      PHINode *first = builder.CreatePHI(variable->getType(), 2, "search.first");
      first->addIncoming(variable, header);
      firstLanes[variable] = first;
      inductions.push_back(
          {variable, first, PHINode::Create(variable->getType(), 2, "search.next", scalarBlock)});
    }

    Value *maxSkipCount = emitBounds();
    for (LoadInst *load : loads)
      emitVectorLoad(*load);
    Value *activeLanes = builder.CreateZExt(
        builder.CreateBitCast(builder.CreateNot(emitIdleMask()), builder.getIntNTy(laneCount)),
        builder.getInt32Ty());
    BasicBlock *latch = createBlock("search.step");
    BasicBlock *found =
        BasicBlock::Create(header->getContext(), "search.found", header->getParent(), scalarBlock);
    builder.CreateCondBr(
        builder.CreateAnd(builder.CreateIsNull(activeLanes),
                          builder.CreateICmpUGE(maxSkipCount, builder.getInt32(laneCount))),
        latch, found, MDBuilder(builder.getContext()).createBranchWeights(1, 2));
    builder.SetInsertPoint(latch);
    for (const Induction &induction : inductions)
      induction.first->addIncoming(emitSteps(induction, builder.getInt32(laneCount)), latch);
    builder.CreateBr(vectorHeader);
    builder.SetInsertPoint(found);
    Value *skipCount =
        builder.CreateBinaryIntrinsic(Intrinsic::umin, emitIdleCount(activeLanes), maxSkipCount);
    for (const Induction &induction : inductions)
      induction.next->addIncoming(emitSteps(induction, skipCount), found);
    builder.CreateBr(scalarBlock);

    scalarBlock->splice(scalarBlock->end(), header, header->getFirstNonPHIIt(), header->end());
    scalarBlock->replaceSuccessorsPhiUsesWith(header, scalarBlock);
    loop.addBasicBlockToLoop(found, loops);
    loop.addBasicBlockToLoop(scalarBlock, loops);
    emitEntry(vectorHeader, isUnpredictable || !isPureSearch);
    for (Use *use : uses)
      use->set(find_if(inductions, [&](const Induction &induction) {
                 return induction.variable == use->get();
               })->next);
    for (const Induction &induction : inductions) {
      SmallVector<DbgVariableRecord *> records;
      findDbgValues(induction.variable, records);
      for (DbgVariableRecord *record : records)
        record->replaceVariableLocationOp(induction.variable, induction.next);
    }
    disableLoopPasses(*vectorLoop);
  }

private:
  struct Induction {
    PHINode *variable;
    PHINode *first; ///< Its value in the first lane.
    PHINode *next;  ///< Its value in the next scalar iteration.
  };

  /// Sets `idleBlocks` to the blocks on the paths without side effects from the header to the
  /// latch.
  bool findIdleBlocks() {
    LoopBlocksRPO order(&loop);
    order.perform(&loops);
    SmallSetVector<BasicBlock *, 8> reached;
    for (BasicBlock *block : order)
      if ((block == loop.getHeader() ||
           any_of(predecessors(block), [&](BasicBlock *from) { return reached.contains(from); })) &&
          loops.getLoopFor(block) == &loop && isa<BranchInst>(block->getTerminator()) &&
          none_of(*block, std::mem_fn(&Instruction::mayHaveSideEffects)))
        reached.insert(block);
    SmallSetVector<BasicBlock *, 8> reaching;
    size_t size = 0;
    for (BasicBlock *block : reverse(reached)) {
      if (block == loop.getLoopLatch() ||
          any_of(successors(block), [&](BasicBlock *to) { return reaching.contains(to); })) {
        reaching.insert(block);
        size += block->size();
      }
    }
    // An irreducible cycle has an edge to an earlier block.
    for (BasicBlock *block : reverse(reaching)) {
      idleBlocks.insert(block);
      if (any_of(successors(block),
                 [&](BasicBlock *to) { return to != loop.getHeader() && idleBlocks.contains(to); }))
        return false;
    }
    return idleBlocks.contains(loop.getHeader()) && size <= maxIdleSize;
  }

  /// If few iterations are idle, the vector code is an overhead on each. That is acceptable only if
  /// the others exit the loop or are expensive.
  bool isProfitable() const {
    return idleBlocks.size() == loop.getNumBlocks() || !loop.isInnermost() ||
           any_of(loop.blocks(), [](BasicBlock *block) {
             return any_of(*block, [](Instruction &instruction) {
               auto *call = dyn_cast<CallInst>(&instruction);
               return call && call->getCalledFunction() == call->getFunction();
             });
           });
  }

  /// Returns the value of `value` in an idle iteration, if it is a phi that has only one.
  Value *resolvePhi(Value *value) const {
    auto *phi = dyn_cast<PHINode>(value);
    if (!phi || phi->getParent() == loop.getHeader() || !idleBlocks.contains(phi->getParent()))
      return value;
    SmallSetVector<Value *, 2> inputs;
    for (const auto [input, block] : zip_equal(phi->incoming_values(), phi->blocks()))
      if (idleBlocks.contains(block))
        inputs.insert(input);
    return inputs.size() == 1 ? resolvePhi(inputs.front()) : value;
  }

  bool findSteps() {
    for (PHINode &variable : loop.getHeader()->phis()) {
      Value *next = resolvePhi(variable.getIncomingValueForBlock(loop.getLoopLatch()));
      Value *previous = nullptr;
      const APInt *step = nullptr;
      if (next == &variable)
        steps[&variable] = 0;
      else if (match(next, m_Add(m_Value(previous), m_APInt(step))) && step->getBitWidth() == 32 &&
               resolvePhi(previous) == &variable && step->abs().isOne())
        steps[&variable] = step->getSExtValue();
      else
        return false;
    }
    return true;
  }

  /// Returns the constant by which `value` changes in each idle iteration, if there is one.
  std::optional<int64_t> getStride(Value *value) {
    value = resolvePhi(value);
    const auto entry = strides.find(value);
    if (entry != strides.end())
      return entry->second;
    const std::optional<int64_t> stride = computeStride(*value);
    return strides[value] = stride;
  }

  std::optional<int64_t> computeStride(Value &value) {
    if (loop.isLoopInvariant(&value)) {
      invariants.push_back(&value);
      return 0;
    }
    auto &instruction = cast<Instruction>(value);
    if (auto *phi = dyn_cast<PHINode>(&value))
      return steps.contains(phi) ? std::optional(steps[phi]) : std::nullopt;
    if (!getArrayOfLengthLoad(&value) && !isPureOperation(instruction))
      return std::nullopt;
    return combineStrides(instruction, [&](Value *operand) { return getStride(operand); });
  }

  /// Returns whether `value` is the same in each lane, or is computed from consecutive elements.
  bool isVectorizable(Value *value) {
    value = resolvePhi(value);
    if (!value->getType()->isIntegerTy() || value->getType()->getIntegerBitWidth() > 32)
      return false;
    if (getStride(value) == 0) {
      comparesWithVariable |= !isa<Constant>(value);
      return true;
    }
    if (!vectorizableValues.insert(value).second)
      return true;
    auto *load = dyn_cast<LoadInst>(value);
    if (!load)
      return isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(value) &&
             isPureOperation(*cast<Instruction>(value)) &&
             all_of(cast<User>(value)->operands(),
                    [&](Value *input) { return isVectorizable(input); });
    const auto size = static_cast<int64_t>(load->getDataLayout().getTypeAllocSize(load->getType()));
    const std::optional<int64_t> stride = getStride(load->getPointerOperand());
    if (loads.empty())
      isForward = stride == size;
    loads.push_back(load);
    return stride == (isForward ? size : -size) && !restrictsVariables;
  }

  bool analyzeBranch(BasicBlock &block) {
    auto *branch = cast<BranchInst>(block.getTerminator());
    if (branch->isUnconditional())
      return true;
    const bool isIdleIfTrue = idleBlocks.contains(branch->getSuccessor(0));
    const bool isAnalyzed = isIdleIfTrue && idleBlocks.contains(branch->getSuccessor(1))
                                ? isVectorizable(branch->getCondition())
                                : analyzeCondition(block, branch->getCondition(), isIdleIfTrue);
    // After `a[i] = k`, the range of the elements of `a` may have replaced a check of `b[k + i]`.
    restrictsVariables = comparesWithVariable;
    return isAnalyzed;
  }

  /// Records that an iteration is idle only if `condition`, in `block`, equals `expected`.
  bool analyzeCondition(BasicBlock &block, Value *condition, bool expected) {
    Value *left = nullptr;
    Value *right = nullptr;
    if (!loop.isLoopInvariant(condition) &&
        (expected ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
                  : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))))
      return analyzeCondition(block, left, expected) && analyzeCondition(block, right, expected);
    if (getStride(condition) == 0) {
      bounds.push_back({{CmpInst::ICMP_EQ, condition, builder.getInt1(expected)}, 0});
      return true;
    }
    auto *compare = dyn_cast<ICmpInst>(condition);
    if (!compare || !getStride(compare->getOperand(0)) || !getStride(compare->getOperand(1))) {
      elementConditions[&block].emplace_back(condition, expected);
      return isVectorizable(condition);
    }
    Comparison comparison{expected ? compare->getPredicate() : compare->getInversePredicate(),
                          compare->getOperand(0), compare->getOperand(1)};
    if (getStride(comparison.left) == 0)
      comparison = {CmpInst::getSwappedPredicate(comparison.predicate), comparison.right,
                    comparison.left};
    bounds.push_back({comparison, getStride(comparison.left).value_or(0)});
    return std::abs(bounds.back().stride) == 1 && getStride(comparison.right) == 0 &&
           comparison.predicate != CmpInst::ICMP_EQ && comparison.left->getType()->isIntegerTy(32);
  }

  /// Emits the branch from the header. Many searches end in their first iterations, which are
  /// cheaper as scalar code unless their branches are mispredicted.
  void emitEntry(BasicBlock *vectorHeader, bool startsWithVector) {
    BasicBlock *header = loop.getHeader();
    builder.SetInsertPoint(header);
    if (startsWithVector) {
      builder.CreateBr(vectorHeader);
      return;
    }
    PHINode *count = builder.CreatePHI(builder.getInt32Ty(), 2, "search.count");
    Value *nextCount = builder.CreateAdd(count, builder.getInt32(1));
    for (BasicBlock *predecessor : predecessors(header))
      count->addIncoming(loop.contains(predecessor) ? nextCount : builder.getInt32(0), predecessor);
    for (const Induction &induction : inductions)
      induction.next->addIncoming(induction.variable, header);
    builder.CreateCondBr(builder.CreateICmpULT(count, builder.getInt32(scalarIterationCount)),
                         scalarBlock, vectorHeader);
  }

  SmallVector<Use *> collectInductionUses() const {
    SmallVector<Use *> uses;
    for (const auto &[variable, step] : steps)
      if (step != 0)
        append_range(uses, make_pointer_range(variable->uses()));
    return uses;
  }

  BasicBlock *createBlock(const Twine &name) {
    BasicBlock *block =
        BasicBlock::Create(builder.getContext(), name, scalarBlock->getParent(), scalarBlock);
    vectorLoop->addBasicBlockToLoop(block, loops);
    return block;
  }

  /// Emits a branch that skips no iteration unless `condition` is true.
  void emitGuard(Value *condition) {
    for (const Induction &induction : inductions)
      induction.next->addIncoming(induction.first, builder.GetInsertBlock());
    BasicBlock *next = createBlock("search.guarded");
    builder.CreateCondBr(condition, next, scalarBlock,
                         MDBuilder(builder.getContext()).createLikelyBranchWeights());
    builder.SetInsertPoint(next);
  }

  /// Emits `value`, which has a stride, for the first lane.
  Value *emitFirstLane(Value *value) {
    value = resolvePhi(value);
    if (Value *emitted = firstLanes.lookup(value))
      return emitted;
    if (loop.isLoopInvariant(value) || isa<PHINode>(value))
      return value;
    Value *clone = cloneSpeculatively(*cast<Instruction>(value), builder,
                                      [&](Value *operand) { return emitFirstLane(operand); });
    return firstLanes[value] = clone;
  }

  /// Guards the first lane. Returns a lower bound of the iterations in which all bounds hold.
  Value *emitBounds() {
    Value *minCount = nullptr;
    for (const auto &[comparison, stride] : bounds) {
      Value *index = emitFirstLane(comparison.left);
      Value *limit = emitFirstLane(comparison.right);
      const CmpInst::Predicate predicate = comparison.predicate;
      emitGuard(builder.CreateICmp(predicate, index, limit));
      if (stride == 0)
        continue;
      // An index that moves away from its limit fails only after it wraps around.
      const bool isUpperBound = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
      if (predicate != CmpInst::ICMP_NE && isUpperBound != (stride > 0))
        limit = builder.getInt32((ICmpInst::isSigned(predicate) ? 0x80000000U : 0U) -
                                 (stride > 0 ? 1 : 0));
      Value *count = stride > 0 ? builder.CreateSub(limit, index) : builder.CreateSub(index, limit);
      minCount = minCount ? builder.CreateBinaryIntrinsic(Intrinsic::umin, minCount, count) : count;
    }
    return minCount ? minCount : builder.getInt32(UINT32_MAX);
  }

  void emitVectorLoad(LoadInst &load) {
    const uint64_t elementSize = load.getDataLayout().getTypeAllocSize(load.getType());
    Value *address = emitFirstLane(load.getPointerOperand());
    if (!isForward)
      address = builder.CreatePtrAdd(address, builder.getInt64(-(laneCount - 1ULL) * elementSize));
    Value *pageOffset =
        builder.CreateAnd(builder.CreatePtrToInt(address, builder.getInt32Ty()), pageSize - 1);
    emitGuard(
        builder.CreateICmpULE(pageOffset, builder.getInt32(pageSize - laneCount * elementSize)));
    vectors[&load] = builder.CreateAlignedLoad(FixedVectorType::get(load.getType(), laneCount),
                                               address, Align(1), "search.elements");
  }

  Value *emitVector(Value *value) {
    value = resolvePhi(value);
    if (Value *emitted = vectors.lookup(value))
      return emitted;
    Value *vector = nullptr;
    if (getStride(value) == 0) {
      vector = builder.CreateVectorSplat(laneCount, emitFirstLane(value));
    } else {
      vector = cloneSpeculatively(*cast<Instruction>(value), builder,
                                  [&](Value *operand) { return emitVector(operand); });
      vector->mutateType(FixedVectorType::get(value->getType(), laneCount));
    }
    return vectors[value] = vector;
  }

  /// Emits the mask of the lanes that reach the next iteration through `idleBlocks`.
  Value *emitIdleMask() {
    DenseMap<BasicBlock *, Value *> masks;
    const auto emitRestriction = [&](Value *mask, Value *condition, bool expected) {
      Value *vector = emitVector(condition);
      return builder.CreateAnd(mask, expected ? vector : builder.CreateNot(vector));
    };
    for (BasicBlock *block : idleBlocks) {
      Value *mask = block == loop.getHeader()
                        ? builder.CreateVectorSplat(laneCount, builder.getTrue())
                        : masks.at(block);
      for (const auto &[condition, expected] : elementConditions.lookup(block))
        mask = emitRestriction(mask, condition, expected);
      auto *branch = cast<BranchInst>(block->getTerminator());
      const auto isIdle = [&](BasicBlock *successor) { return idleBlocks.contains(successor); };
      const bool isFork = count_if(successors(block), isIdle) == 2;
      for (const unsigned index : seq(branch->getNumSuccessors())) {
        if (!isIdle(branch->getSuccessor(index)))
          continue;
        Value *edgeMask = isFork ? emitRestriction(mask, branch->getCondition(), index == 0) : mask;
        Value *&successorMask = masks[branch->getSuccessor(index)];
        successorMask = successorMask ? builder.CreateOr(successorMask, edgeMask) : edgeMask;
      }
    }
    return masks.at(loop.getHeader());
  }

  /// Emits the number of lanes before the first in the bit set `activeLanes`, in loop order.
  Value *emitIdleCount(Value *activeLanes) {
    if (isForward)
      return builder.CreateBinaryIntrinsic(Intrinsic::cttz,
                                           builder.CreateOr(activeLanes, uint64_t{1} << laneCount),
                                           builder.getTrue());
    Value *bits = builder.CreateOr(builder.CreateShl(activeLanes, 1), 1);
    return builder.CreateSub(
        builder.CreateBinaryIntrinsic(Intrinsic::ctlz, bits, builder.getTrue()),
        builder.getInt32(31 - laneCount));
  }

  Value *emitSteps(const Induction &induction, Value *count) {
    return steps[induction.variable] > 0 ? builder.CreateAdd(induction.first, count)
                                         : builder.CreateSub(induction.first, count);
  }

  Loop &loop;
  LoopInfo &loops;
  IRBuilder<> builder;

  SmallSetVector<BasicBlock *, 8> idleBlocks; ///< In reverse post-order.
  SmallMapVector<PHINode *, int64_t, 4> steps;
  DenseMap<Value *, std::optional<int64_t>> strides;
  SmallVector<Value *> invariants;
  SmallVector<Bound> bounds;
  DenseMap<BasicBlock *, SmallVector<std::pair<Value *, bool>, 2>> elementConditions;
  SmallPtrSet<Value *, 8> vectorizableValues;
  SmallVector<LoadInst *> loads;
  bool isForward = true;
  bool comparesWithVariable = false;
  /// Whether an earlier branch compares an element with a variable.
  bool restrictsVariables = false;

  unsigned laneCount = 0;
  Loop *vectorLoop = nullptr;
  BasicBlock *scalarBlock = nullptr;
  SmallVector<Induction, 2> inductions;
  DenseMap<Value *, Value *> firstLanes;
  DenseMap<Value *, Value *> vectors;
};

/// Returns whether `loop` does little but search, as a merge or a partition does. The lengths of
/// its searches then depend on its data.
bool isSearchingLoop(const Loop *loop) {
  size_t size = 0;
  return loop && all_of(loop->blocks(), [&](const BasicBlock *block) {
           size += block->size();
           return size <= maxSearchingLoopSize;
         });
}

} // namespace

PreservedAnalyses VectorizeSearchesPass::run(Function &function,
                                             FunctionAnalysisManager &analyses) {
  // The other targets have no instruction that converts a vector mask to a bit set.
  if (getTargetABI(*function.getParent()).architecture != Architecture::X86_64)
    return PreservedAnalyses::all();
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  SmallVector<Loop *, 4> candidates = loops.getLoopsInPreorder();
  const auto dispatchingLoops = findDispatchingLoops(function, loops);
  erase_if(candidates, [&](Loop *loop) {
    if (areLoopPassesDisabled(*loop) || dispatchingLoops.contains(loop) ||
        !SearchVectorizer(*loop, loops).analyzeLoop())
      return true;
    const unsigned maxTripCount =
        analyses.getResult<ScalarEvolutionAnalysis>(function).getSmallConstantMaxTripCount(loop);
    return maxTripCount != 0 && maxTripCount < minSearchTripCount;
  });
  SmallPtrSet<Loop *, 4> unpredictableLoops(from_range,
                                            make_filter_range(candidates, [](Loop *loop) {
                                              return isSearchingLoop(loop->getParentLoop());
                                            }));
  // Vectorising a loop replaces values that another one uses, so each is analysed again.
  for (Loop *loop : reverse(candidates))
    if (SearchVectorizer vectorizer(*loop, loops); vectorizer.analyzeLoop())
      vectorizer.emitVectorLoop(unpredictableLoops.contains(loop));
  return getPreservedAnalyses(!candidates.empty());
}

} // namespace dtiger

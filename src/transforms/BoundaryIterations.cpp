#include "BoundaryIterations.h"

#include "IterationRange.h"
#include "LoopChecks.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

constexpr size_t maxSeparatedLoopSize = 400;
constexpr unsigned minSeparatedTripCount = 16;
/// A single condition, such as `i <> j`, often fails in the middle of the loop.
constexpr size_t minConditionCount = 2;

/// The iterations of `loop` in which each of `branches` has the given outcome.
struct Interior {
  Loop *loop;
  SmallVector<std::pair<BranchInst *, bool>> branches{};
  IterationConditions conditions{};
  Value *firstIteration = nullptr; ///< -1 if there is none.
  Value *iterationCount = nullptr;
};

bool isCandidate(const Loop &loop) {
  size_t size = 0;
  return loop.isInnermost() && loop.getNumBlocks() > 2 && !areLoopPassesDisabled(loop) &&
         loop.isLoopSimplifyForm() && loop.isLoopExiting(loop.getLoopLatch()) &&
         isa<BranchInst>(loop.getLoopLatch()->back()) &&
         all_of(loop.blocks(), [&](BasicBlock *block) {
           size += block->size();
           return size <= maxSeparatedLoopSize &&
                  (!loop.isLoopExiting(block) || loop.isLoopLatch(block) ||
                   matchRuntimeCheck(*block, loop)) &&
                  none_of(*block, isFunctionCall);
         });
}

/// Returns the outcome of `branch` away from the borders: that for which all parts of its condition
/// agree, or else that which skips no code.
std::optional<bool> predictOutcome(BranchInst &branch, const Loop &loop,
                                   ScalarEvolution &scalarEvolution) {
  Value *condition = branch.getCondition();
  if (match(condition, m_LogicalAnd()) || match(condition, m_LogicalOr()))
    return match(condition, m_LogicalAnd());
  const bool outcome = branch.getSuccessor(0)->getSinglePredecessor() != nullptr;
  auto *compare = dyn_cast<ICmpInst>(condition);
  if (!compare || outcome == (branch.getSuccessor(1)->getSinglePredecessor() != nullptr))
    return std::nullopt;
  // An invariant condition is a border only if it compares the variable of an outer loop.
  if (loop.isLoopInvariant(compare) && none_of(compare->operands(), [&](Value *operand) {
        return isa<SCEVAddRecExpr>(scalarEvolution.getSCEV(operand));
      }))
    return std::nullopt;
  return outcome;
}

void collectBranches(Interior &interior, ScalarEvolution &scalarEvolution) {
  const Loop &loop = *interior.loop;
  SmallSetVector<BasicBlock *, 16> reached;
  reached.insert(loop.getHeader());
  for (size_t index = 0; index < reached.size(); ++index) {
    BasicBlock *block = reached[index];
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    const std::optional<bool> outcome =
        branch && branch->isConditional() && !loop.isLoopExiting(block)
            ? predictOutcome(*branch, loop, scalarEvolution)
            : std::nullopt;
    IterationConditions conditions = interior.conditions;
    if (outcome &&
        conditions.addCondition(branch->getCondition(), *outcome, loop, scalarEvolution)) {
      interior.conditions = std::move(conditions);
      interior.branches.emplace_back(branch, *outcome);
      reached.insert(branch->getSuccessor(*outcome ? 0 : 1));
      continue;
    }
    for (BasicBlock *successor : successors(block))
      if (loop.contains(successor))
        reached.insert(successor);
  }
}

/// Emits the range of `interior`. It excludes the last iteration, so its copy has no other exit.
void emitRange(Interior &interior, const SCEV *backedgeTakenCount,
               ScalarEvolution &scalarEvolution) {
  IRBuilder<> builder(interior.loop->getLoopPreheader()->getTerminator());
  const auto expandSCEV = [&](const SCEV *value) {
    return SCEVExpander(scalarEvolution, "interior")
        .expandCodeFor(value, value->getType(), builder.GetInsertPoint());
  };
  Value *lastIteration = builder.CreateZExt(builder.CreateFreeze(expandSCEV(backedgeTakenCount)),
                                            builder.getInt64Ty());
  const IterationRange range = interior.conditions.emitRange(lastIteration, builder, expandSCEV);
  Value *end = builder.CreateBinaryIntrinsic(
      Intrinsic::smin, builder.CreateAdd(range.last, builder.getInt64(1)), lastIteration);
  Value *exists = builder.CreateAnd(range.isExact, builder.CreateICmpSLT(range.first, end));
  for (const auto &[condition, value] : interior.conditions.invariants)
    exists = builder.CreateAnd(
        exists, builder.CreateICmpEQ(builder.CreateFreeze(condition), builder.getInt1(value)));
  interior.firstIteration =
      builder.CreateSelect(exists, range.first, builder.getInt64(UINT64_MAX), "interior.first");
  interior.iterationCount =
      builder.CreateTrunc(builder.CreateSub(end, range.first), builder.getInt32Ty());
}

/// A border test may have replaced the check of an index such as `x - 1`. Its zero extension is not
/// known to be an induction variable, but the equal sign extension is.
void signExtendIndices(BasicBlock &block) {
  for (Instruction &extension : make_early_inc_range(block)) {
    Value *index = nullptr;
    if (!match(&extension, m_NNegZExt(m_Value(index))) ||
        !match(index, m_NSWAdd(m_Value(), m_Negative())))
      continue;
    extension.replaceAllUsesWith(IRBuilder<>(&extension).CreateSExt(index, extension.getType()));
    extension.eraseFromParent();
  }
}

void cloneInterior(const Interior &interior) {
  Loop &loop = *interior.loop;
  BasicBlock *header = loop.getHeader();
  BasicBlock *latch = loop.getLoopLatch();
  BasicBlock *preheader = loop.getLoopPreheader();
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  ValueToValueMapTy valueMap;
  SmallVector<BasicBlock *> clones;
  for (BasicBlock *block : loop.blocks()) {
    clones.push_back(CloneBasicBlock(block, valueMap, ".interior", header->getParent()));
    clones.back()->moveBefore(header->getIterator());
    valueMap[block] = clones.back();
  }
  remapInstructionsInBlocks(clones, valueMap);
  const auto getClone = [&](Value *value) {
    Value *clone = valueMap.lookup(value);
    return clone ? clone : value;
  };
  for (const auto &[exitingBlock, exitBlock] : exits)
    if (exitingBlock != latch)
      for (PHINode &phi : exitBlock->phis())
        phi.addIncoming(getClone(phi.getIncomingValueForBlock(exitingBlock)),
                        cast<BasicBlock>(valueMap[exitingBlock]));
  for (const auto &[branch, outcome] : interior.branches)
    cast<BranchInst>(valueMap[branch])
        ->setCondition(ConstantInt::getBool(header->getContext(), outcome));
  disableLoopPasses(loop);

  auto *cloneHeader = cast<BasicBlock>(valueMap[header]);
  auto *cloneLatch = cast<BasicBlock>(valueMap[latch]);
  BasicBlock *body = header->splitBasicBlock(header->getFirstNonPHIIt(), "boundary");
  IRBuilder<> builder(body, body->begin()); // A phi must precede the debug records too.
  for (PHINode &phi : header->phis()) {
    auto *clone = cast<PHINode>(valueMap[&phi]);
    PHINode *merged = builder.CreatePHI(phi.getType(), 2, phi.getName());
    phi.replaceAllUsesWith(merged);
    merged->addIncoming(&phi, header);
    merged->addIncoming(clone->getIncomingValueForBlock(cloneLatch), cloneLatch);
    clone->setIncomingValueForBlock(preheader, &phi);
    clone->replaceIncomingBlockWith(preheader, header);
  }

  // Returns a counter that starts at 0, and its value in the next iteration.
  const auto emitCounter = [&](Type *type, BasicBlock *entry, BasicBlock *top, BasicBlock *bottom) {
    PHINode *counter = PHINode::Create(type, 2, "iteration", top->begin());
    builder.SetInsertPoint(bottom->getTerminator());
    Value *next = builder.CreateNUWAdd(counter, ConstantInt::get(type, 1));
    counter->addIncoming(ConstantInt::get(type, 0), entry);
    counter->addIncoming(next, bottom);
    return std::pair(counter, next);
  };
  // The counter of the original loop omits the interior, which it enters only once.
  Value *iteration = emitCounter(builder.getInt64Ty(), preheader, header, latch).first;
  Value *cloneCount = emitCounter(builder.getInt32Ty(), header, cloneHeader, cloneLatch).second;
  builder.CreateCondBr(builder.CreateICmpEQ(cloneCount, interior.iterationCount), body,
                       cloneHeader);
  cloneLatch->back().eraseFromParent();
  builder.SetInsertPoint(header->getTerminator());
  builder.CreateCondBr(builder.CreateICmpEQ(iteration, interior.firstIteration), cloneHeader, body);
  header->back().eraseFromParent();
  for (BasicBlock *block : clones) {
    ConstantFoldTerminator(block);
    signExtendIndices(*block);
  }
}

} // namespace

bool separateBoundaryIterations(Function &function, FunctionAnalysisManager &analyses) {
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  SmallVector<Interior, 1> interiors;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!isCandidate(*loop))
      continue;
    ScalarEvolution &scalarEvolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    Interior interior{loop};
    collectBranches(interior, scalarEvolution);
    if (interior.conditions.comparisons.size() < minConditionCount)
      continue;
    const SCEV *count = scalarEvolution.getExitCount(loop, loop->getLoopLatch());
    if (isa<SCEVCouldNotCompute>(count) || !count->getType()->isIntegerTy(32) ||
        scalarEvolution.getUnsignedRangeMax(count).ult(minSeparatedTripCount - 1) ||
        !SCEVExpander(scalarEvolution, "interior").isSafeToExpand(count))
      continue;
    emitRange(interior, count, scalarEvolution);
    interiors.push_back(std::move(interior));
  }
  if (interiors.empty())
    return false;
  for (const Interior &interior : interiors)
    formLCSSA(*interior.loop, analyses.getResult<DominatorTreeAnalysis>(function), &loops, nullptr);
  for_each(interiors, cloneInterior);
  analyses.invalidate(function, PreservedAnalyses::none());
  removeUnreachableBlocks(function);
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isInstructionTriviallyDead(&instruction))
      instruction.eraseFromParent();
  return true;
}

} // namespace dtiger

// Hoists run-time checks out of innermost loops, so that the loops can be unrolled and vectorised.
//
// The loop is versioned. Guards before it evaluate each check once: an invariant check unchanged,
// an affine index at its first and last values, and an index into each row of a matrix against the
// minimum row length. If all guards pass, the loop executes without those checks. Otherwise the
// checked clone executes, and fails at the same point with the same output as the original loop.
//
// The guards of a counted loop also compare the arrays that it accesses; see DistinctObjects.h.
#include "BoundaryIterations.h"
#include "DispatchTests.h"
#include "DistinctObjects.h"
#include "IterationRange.h"
#include "LoopChecks.h"
#include "LoopCloning.h"
#include "Passes.h"
#include "Poison.h"
#include "Speculation.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/RuntimeFunction.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr size_t maxLoopSize = 250;
constexpr size_t maxInstructionsPerCheck = 20;

/// A check that `index`, whose value is `recurrence`, is less than `limit`, both unsigned.
struct RangeCheck {
  Value *index;
  const SCEVAddRecExpr *recurrence;
  Value *limit;
  BasicBlock *block;
  /// The conditions that restrict the iterations in which `block` executes.
  IterationConditions conditions;
};

/// A `comparison` that is true in the unchecked loop, and the guard `condition` that implies it.
struct Guard {
  Comparison comparison;
  Value *condition;
};

class CheckHoister {
public:
  CheckHoister(Loop &innermostLoop, bool containsDispatchTest, FunctionAnalysisManager &analyses,
               Function &function)
      : loop(innermostLoop), hasDispatchTest(containsDispatchTest),
        loops(analyses.getResult<LoopAnalysis>(function)),
        dominators(analyses.getResult<DominatorTreeAnalysis>(function)),
        scalarEvolution(analyses.getResult<ScalarEvolutionAnalysis>(function)),
        aliasAnalysis(analyses.getResult<AAManager>(function)), builder(function.getContext()) {}

  bool hoistChecks() {
    if (!isProfitable())
      return false;
    bool changed =
        simplifyLoop(&loop, &dominators, &loops, &scalarEvolution, nullptr, nullptr, false);
    if (!loop.isLoopSimplifyForm())
      return changed;
    changed |= formLCSSA(loop, dominators, &loops, &scalarEvolution);
    computeBackedgeTakenCount();

    // Hoisting one check can make an earlier check hoistable.
    changed |= hoistChecksFromBlocks();
    if (checkedPreheader && backedgeTakenCount)
      separateObjects(loop, aliasAnalysis, [&](Value *condition) { emitGuard(condition); });
    if (checkedPreheader)
      hoistChecksFromBlocks();
    if (checkedPreheader) {
      dominators.recalculate(*checkedPreheader->getParent());
      scalarEvolution.forgetTopmostLoop(&loop);
      scalarEvolution.forgetBlockAndLoopDispositions();
    }
    return changed;
  }

private:
  bool hoistChecksFromBlocks() {
    bool changed = false;
    mayHaveExited = false;
    LoopBlocksRPO blocks(&loop);
    blocks.perform(&loops);
    for (BasicBlock *block : blocks) {
      executesEveryIteration = dominators.dominates(block, loop.getLoopLatch());
      changed |= hoistInvariants(*block);
      if (const std::optional<RuntimeCheck> check = matchRuntimeCheck(*block, loop))
        changed |= hoistCheck(*check);
      mayHaveExited |= loop.isLoopExiting(block);
    }
    return changed;
  }

  size_t countChecks() const {
    return count_if(loop.blocks(),
                    [&](BasicBlock *block) { return matchRuntimeCheck(*block, loop).has_value(); });
  }

  /// Cloning doubles a loop's compile time. It is profitable if the checks are a large fraction of
  /// the loop, or its only branches besides the exit. Their cost is negligible relative to a call.
  bool isProfitable() {
    size_t size = 0;
    size_t branchCount = 0;
    for (BasicBlock *block : loop.blocks()) {
      branchCount += block->getTerminator()->getNumSuccessors() > 1;
      for (Instruction &instruction : *block) {
        if (++size > maxLoopSize || isFunctionCall(instruction))
          return false;
      }
    }
    const size_t checkCount = countChecks();
    return checkCount > 0 &&
           (branchCount == checkCount + 1 || size <= checkCount * maxInstructionsPerCheck);
  }

  /// Sets `backedgeTakenCount` to an upper bound, derived from an exit that is not a check.
  void computeBackedgeTakenCount() {
    SmallVector<BasicBlock *> exitingBlocks;
    loop.getExitingBlocks(exitingBlocks);
    for (BasicBlock *block : exitingBlocks) {
      if (matchRuntimeCheck(*block, loop))
        continue;
      ++nonCheckExitCount;
      const SCEV *count = scalarEvolution.getExitCount(&loop, block);
      if (!isa<SCEVCouldNotCompute>(count) && fitsIn32Bits(count) && isCheapToExpand(count))
        backedgeTakenCount = count;
    }
  }

  bool fitsIn32Bits(const SCEV *value) {
    return scalarEvolution.getUnsignedRangeMax(value).isIntN(32);
  }

  /// Many loops have a low trip count, so an expensive guard would cost more than the checks.
  bool isCheapToExpand(const SCEV *value) {
    return !SCEVExprContains(value, IsaPred<SCEVUDivExpr>) &&
           SCEVExpander(scalarEvolution, "guard").isSafeToExpand(value);
  }

  /// Hoists the invariant instructions of `block` to the preheader, where the guards emitted so far
  /// may make them safe.
  bool hoistInvariants(BasicBlock &block) {
    bool changed = false;
    for (Instruction &instruction : make_early_inc_range(block)) {
      if (isa<PHINode>(instruction) || instruction.isTerminator() ||
          !loop.hasLoopInvariantOperands(&instruction) || !prepareToHoist(instruction))
        continue;
      changed = true;
      // Both branches of a conditional often compute the same row.
      const auto *duplicate = find_if(hoistedInstructions, [&](const Instruction *hoisted) {
        return hoisted->isIdenticalToWhenDefined(&instruction);
      });
      if (duplicate != hoistedInstructions.end()) {
        patchReplacementInstruction(&instruction, *duplicate);
        scalarEvolution.forgetValue(*duplicate);
        instruction.replaceAllUsesWith(*duplicate);
        instruction.eraseFromParent();
        continue;
      }
      hoistedInstructions.push_back(&instruction);
      instruction.moveBefore(loop.getLoopPreheader()->getTerminator()->getIterator());
      if (!isa<LoadInst>(instruction))
        instruction.dropUBImplyingAttrsAndMetadata();
      instruction.updateLocationAfterHoist();
      scalarEvolution.forgetValue(&instruction);
    }
    scalarEvolution.forgetBlockAndLoopDispositions();
    return changed;
  }

  /// Returns whether `instruction` can execute in the preheader, if necessary after a new guard.
  bool prepareToHoist(Instruction &instruction) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load)
      return !instruction.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&instruction);
    // An array is never nil, and its length never changes.
    const bool isLength = getArrayOfLengthLoad(load) != nullptr;
    if (!isLength && isClobberedInLoop(loop, *load))
      return false;
    if (executesEveryIteration && !mayHaveExited)
      return true;
    if (hasDispatchTest)
      return false;
    if (isLength || isGuarded(*load))
      return removePoisonSources(*load->getPointerOperand());
    // A check before the loop may have replaced that of `load`. The checks of a row depend on it.
    Value *array = findAccessedArray(*load);
    if (!array || !backedgeTakenCount || !(checkedPreheader || load->getType()->isPointerTy()) ||
        !removePoisonSources(*load->getPointerOperand()))
      return false;
    if (!checkedPreheader)
      cloneCheckedLoop();
    builder.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
    emitGuard(emitIsInArray(builder, array, load->getPointerOperand(), load->getType(),
                            builder.getInt32(0)));
    return true;
  }

  bool isGuarded(LoadInst &load) {
    // A guard that is poison may pass although its comparison is false.
    return any_of(guards, [&](const Guard &guard) {
      return guardsLoad(guard.comparison, load, scalarEvolution) &&
             removePoisonSources(*guard.condition);
    });
  }

  bool isClobberedInLoop(const Loop &enclosingLoop, const LoadInst &load) {
    const MemoryLocation location =
        MemoryLocation::getBeforeOrAfter(load.getPointerOperand(), load.getAAMetadata());
    return any_of(enclosingLoop.blocks(), [&](BasicBlock *block) {
      return any_of(*block, [&](const Instruction &instruction) {
        return instruction.mayWriteToMemory() &&
               isModSet(aliasAnalysis.getModRefInfo(&instruction, location));
      });
    });
  }

  /// If `comparison` checks `j` in `a[k][j]` for an induction variable `k`, returns the recurrence
  /// of the addresses of `a[k]`. Returns null unless those rows are invariant in the parent loop.
  const SCEVAddRecExpr *getRowAddresses(const Comparison &comparison) {
    auto *row = dyn_cast_or_null<LoadInst>(getArrayOfLengthLoad(comparison.right));
    const Loop *outerLoop = loop.getParentLoop();
    if (!row || !outerLoop || !backedgeTakenCount || !executesEveryIteration || hasDispatchTest ||
        nonCheckExitCount > 1 || comparison.predicate != CmpInst::ICMP_ULT ||
        !loop.isLoopInvariant(comparison.left) || outerLoop->getNumBlocks() > maxLoopSize ||
        !outerLoop->getLoopPreheader())
      return nullptr;
    // The guard reads every row, so all must exist, including those after a failure of another
    // check and the row of a final iteration that exits before this check.
    if (!isGuarded(*row) && (countChecks() > 1 || mayHaveExited))
      return nullptr;
    const auto *rowAddresses =
        dyn_cast<SCEVAddRecExpr>(scalarEvolution.getSCEV(row->getPointerOperand()));
    const auto isOuterInvariant = [&](const SCEV *value) {
      return scalarEvolution.isLoopInvariant(value, outerLoop);
    };
    if (!rowAddresses || rowAddresses->getLoop() != &loop || !rowAddresses->isAffine() ||
        !isCheapToExpand(rowAddresses) || !all_of(rowAddresses->operands(), isOuterInvariant) ||
        !isOuterInvariant(backedgeTakenCount) || isClobberedInLoop(*outerLoop, *row))
      return nullptr;
    return rowAddresses;
  }

  std::optional<RangeCheck> matchRangeCheck(const Comparison &comparison, BasicBlock &block) {
    if (!backedgeTakenCount || comparison.predicate != CmpInst::ICMP_ULT ||
        !comparison.left->getType()->isIntegerTy(32))
      return std::nullopt;
    const auto *recurrence = dyn_cast<SCEVAddRecExpr>(scalarEvolution.getSCEV(comparison.left));
    if (!recurrence || recurrence->getLoop() != &loop || !recurrence->isAffine() ||
        !loop.isLoopInvariant(comparison.right) || !isCheapToExpand(recurrence))
      return std::nullopt;
    RangeCheck range{comparison.left, recurrence, comparison.right, &block, {}};
    if (executesEveryIteration)
      return range;
    // An access such as `if i > 0 then a[i - 1]` would never pass a guard for all iterations.
    const bool isComplete =
        range.conditions.addBlockConditions(block, loop, dominators, scalarEvolution);
    return isComplete || isa<PHINode>(comparison.left) ? std::optional(range) : std::nullopt;
  }

  bool hoistCheck(const RuntimeCheck &check) {
    Value *condition = check.branch->getCondition();
    const std::optional<Comparison> comparison = getPassingComparison(check);
    const std::optional<RangeCheck> range =
        comparison ? matchRangeCheck(*comparison, *check.branch->getParent()) : std::nullopt;
    const SCEVAddRecExpr *rowAddresses = comparison ? getRowAddresses(*comparison) : nullptr;
    if (!range && !rowAddresses && !loop.isLoopInvariant(condition))
      return false;
    if (!checkedPreheader)
      cloneCheckedLoop();
    builder.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
    if (range)
      condition = emitRangeCondition(*range);
    else if (comparison && rowAddresses)
      condition = builder.CreateICmpULT(comparison->left, emitMinRowLength(*rowAddresses));
    else if (!check.passesIfTrue)
      condition = builder.CreateNot(condition);
    emitGuard(condition);
    if (comparison && !range)
      guards.push_back({*comparison, condition});

    BasicBlock *block = check.branch->getParent();
    check.branch->getSuccessor(check.passesIfTrue ? 1 : 0)->removePredecessor(block, true);
    ReplaceInstWithInst(check.branch,
                        BranchInst::Create(check.branch->getSuccessor(check.passesIfTrue ? 0 : 1)));
    return true;
  }

  Value *expandSCEV(const SCEV *value) {
    return SCEVExpander(scalarEvolution, "guard")
        .expandCodeFor(value, value->getType(), builder.GetInsertPoint());
  }

  /// Emits the minimum length of the rows at `rowAddresses`. It is computed in the first iteration
  /// of the parent loop and cached.
  Value *emitMinRowLength(const SCEVAddRecExpr &rowAddresses) {
    Function &function = *loop.getHeader()->getParent();
    Value *arguments[] = {
        expandSCEV(rowAddresses.getStart()),
        builder.CreateSExt(expandSCEV(rowAddresses.getStepRecurrence(scalarEvolution)),
                           builder.getInt64Ty()),
        builder.CreateZExtOrTrunc(expandSCEV(backedgeTakenCount), builder.getInt64Ty())};
    Type *type = builder.getInt32Ty();
    Value *sentinel = Constant::getAllOnesValue(type);
    Value *cacheSlot = IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(type);
    IRBuilder<>(loop.getParentLoop()->getLoopPreheader()->getTerminator())
        .CreateStore(sentinel, cacheSlot);

    Value *isCacheEmpty = builder.CreateICmpEQ(builder.CreateLoad(type, cacheSlot), sentinel);
    DomTreeUpdater updater(dominators, DomTreeUpdater::UpdateStrategy::Eager);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(isCacheEmpty, builder.GetInsertPoint(), false,
                                                     nullptr, &updater, &loops));
    FunctionCallee callee = RUNTIME_FUNCTION(*function.getParent(), tiger_min_row_length);
    cast<Function>(callee.getCallee())->setOnlyReadsMemory();
    builder.CreateStore(builder.CreateCall(callee, arguments), cacheSlot);
    builder.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
    return builder.CreateLoad(type, cacheSlot, "min_row_length");
  }

  /// Emits the condition that `range` passes in every iteration. The 64-bit arithmetic cannot wrap,
  /// so it suffices to test the first and the last index.
  Value *emitRangeCondition(const RangeCheck &range) {
    Type *int64Type = builder.getInt64Ty();
    Value *start = builder.CreateSExt(expandSCEV(range.recurrence->getStart()), int64Type);
    Value *step = builder.CreateSExt(
        expandSCEV(range.recurrence->getStepRecurrence(scalarEvolution)), int64Type);
    Value *stepCount = builder.CreateZExtOrTrunc(expandSCEV(backedgeTakenCount), int64Type);
    const IterationRange iterations = range.conditions.emitRange(
        stepCount, builder, [&](const SCEV *value) { return expandSCEV(value); });
    Value *limit = builder.CreateZExt(range.limit, int64Type);
    const auto emitIsInRange = [&](Value *iteration) {
      return builder.CreateICmpULT(builder.CreateAdd(start, builder.CreateMul(step, iteration)),
                                   limit);
    };
    Value *isFirstInRange = emitIsInRange(iterations.first);
    // If the first iteration fails its check, the trip count is never used and may be poison.
    Value *condition = builder.CreateLogicalAnd(isFirstInRange, emitIsInRange(iterations.last));
    const bool coversAllIterations = range.conditions.comparisons.empty();
    if (!coversAllIterations)
      condition =
          builder.CreateOr(condition, builder.CreateICmpSGT(iterations.first, iterations.last));

    // A 64-bit induction variable lets the vectoriser prove that the accesses are consecutive.
    IRBuilder<> loopBuilder(loop.getHeader(), loop.getHeader()->begin());
    PHINode *offset = loopBuilder.CreatePHI(int64Type, 2, "offset");
    loopBuilder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
    offset->addIncoming(start, loop.getLoopPreheader());
    offset->addIncoming(loopBuilder.CreateNSWAdd(offset, step), loop.getLoopLatch());
    for (User *user : range.index->users())
      if (isa<ZExtInst>(user) && user->getType() == int64Type &&
          loop.contains(cast<Instruction>(user)) &&
          (coversAllIterations ||
           dominators.properlyDominates(range.block, cast<Instruction>(user)->getParent())))
        user->replaceAllUsesWith(offset);
    if (coversAllIterations)
      guards.push_back({{CmpInst::ICMP_ULT, offset, range.limit}, condition});
    return condition;
  }

  /// Emits a branch to the unchecked loop if `condition` is true, and to the checked clone
  /// otherwise.
  void emitGuard(Value *condition) {
    // `condition` may be poison if the original loop would not have reached its check.
    BasicBlock *guardBlock = loop.getLoopPreheader();
    condition = IRBuilder<>(guardBlock->getTerminator()).CreateFreeze(condition);
    BasicBlock *newPreheader =
        SplitBlock(guardBlock, guardBlock->getTerminator(), &dominators, &loops);
    BranchInst *branch = BranchInst::Create(newPreheader, checkedPreheader, condition);
    branch->setMetadata(LLVMContext::MD_prof,
                        MDBuilder(builder.getContext()).createLikelyBranchWeights());
    ReplaceInstWithInst(guardBlock->getTerminator(), branch);
  }

  void cloneCheckedLoop() {
    Loop &checkedLoop =
        versionLoop(loop, builder.getTrue(), ".checked", loops, dominators, scalarEvolution);
    checkedPreheader = checkedLoop.getLoopPreheader();
    disableLoopPasses(checkedLoop);
  }

  Loop &loop;
  const bool hasDispatchTest;
  LoopInfo &loops;
  DominatorTree &dominators;
  ScalarEvolution &scalarEvolution;
  AAResults &aliasAnalysis;
  IRBuilder<> builder;

  const SCEV *backedgeTakenCount = nullptr;
  unsigned nonCheckExitCount = 0;
  BasicBlock *checkedPreheader = nullptr; ///< Null until the loop is cloned.
  SmallVector<Guard> guards;
  SmallVector<Instruction *> hoistedInstructions;
  /// Whether the current block dominates the latch.
  bool executesEveryIteration = false;
  /// Whether the first iteration can exit the loop before the current block.
  bool mayHaveExited = false;
};

} // namespace

PreservedAnalyses HoistChecksPass::run(Function &function, FunctionAnalysisManager &analyses) {
  bool changed = separateBoundaryIterations(function, analyses);
  const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  const auto dispatchingLoops = findDispatchingLoops(function, loops);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (loop->isInnermost() && !areLoopPassesDisabled(*loop))
      changed |=
          CheckHoister(*loop, dispatchingLoops.contains(loop), analyses, function).hoistChecks();
  return getPreservedAnalyses(changed);
}

} // namespace dtiger

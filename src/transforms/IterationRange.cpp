#include "IterationRange.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {

bool IterationConditions::addCondition(Value *condition, bool isTrue, const Loop &loop,
                                       ScalarEvolution &scalarEvolution) {
  if (loop.isLoopInvariant(condition)) {
    invariants.emplace_back(condition, isTrue);
    return true;
  }
  Value *left = nullptr;
  Value *right = nullptr;
  if (isTrue ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
             : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    const bool isLeftComplete = addCondition(left, isTrue, loop, scalarEvolution);
    return addCondition(right, isTrue, loop, scalarEvolution) && isLeftComplete;
  }
  CmpPredicate matched;
  if (!match(condition, m_ICmp(matched, m_Value(left), m_Value(right))) ||
      !left->getType()->isIntegerTy(32))
    return false;
  CmpInst::Predicate predicate =
      isTrue ? CmpInst::Predicate(matched) : CmpInst::getInversePredicate(matched);
  if (loop.isLoopInvariant(left)) {
    std::swap(left, right);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  const auto *recurrence = dyn_cast<SCEVAddRecExpr>(scalarEvolution.getSCEV(left));
  if (!recurrence || recurrence->getLoop() != &loop || !recurrence->isAffine() ||
      !(recurrence->getOperand(1)->isOne() || recurrence->getOperand(1)->isAllOnesValue()) ||
      SCEVExprContains(recurrence, IsaPred<SCEVUDivExpr>) || !loop.isLoopInvariant(right) ||
      predicate == CmpInst::ICMP_EQ)
    return false;
  const Comparison comparison{predicate, recurrence, right};
  if (!is_contained(comparisons, comparison))
    comparisons.push_back(comparison);
  return true;
}

bool IterationConditions::addBlockConditions(BasicBlock &block, const Loop &loop,
                                             const DominatorTree &dominators,
                                             ScalarEvolution &scalarEvolution) {
  bool isComplete = true;
  for (BasicBlock *current = &block; current != loop.getHeader();) {
    BasicBlock *dominator = dominators.getNode(current)->getIDom()->getBlock();
    auto *branch = dyn_cast<BranchInst>(dominator->getTerminator());
    if (!current->getSinglePredecessor())
      isComplete &= dominators.dominates(current, loop.getLoopLatch());
    else if (!branch)
      isComplete = false;
    else if (branch->isConditional() && !loop.isLoopExiting(dominator))
      isComplete &= addCondition(branch->getCondition(), branch->getSuccessor(0) == current, loop,
                                 scalarEvolution);
    current = dominator;
  }
  return isComplete;
}

IterationRange
IterationConditions::emitRange(Value *lastIteration, IRBuilderBase &builder,
                               function_ref<Value *(const SCEV *)> expandSCEV) const {
  Type *type = builder.getInt64Ty();
  IterationRange range{builder.getInt64(0), lastIteration, builder.getTrue()};
  for (const auto &[predicate, recurrence, limitValue] : comparisons) {
    const bool isSigned = CmpInst::isSigned(predicate);
    const bool isIncreasing = recurrence->getOperand(1)->isOne();
    // The limit of a nested condition may be poison if the enclosing one is never true.
    Value *start = builder.CreateIntCast(builder.CreateFreeze(expandSCEV(recurrence->getStart())),
                                         type, isSigned);
    Value *limit = builder.CreateIntCast(builder.CreateFreeze(limitValue), type, isSigned);
    // The iteration in which the variable equals the limit.
    Value *crossing = isIncreasing ? builder.CreateSub(limit, start, "crossing")
                                   : builder.CreateSub(start, limit, "crossing");
    // A variable that wraps around crosses the limit again.
    Value *end = isIncreasing ? builder.CreateAdd(start, lastIteration)
                              : builder.CreateSub(start, lastIteration);
    Value *wrapped =
        builder.CreateIntCast(builder.CreateTrunc(end, builder.getInt32Ty()), type, isSigned);
    Value *isMonotonic = builder.CreateICmpEQ(end, wrapped);
    range.isExact = builder.CreateAnd(range.isExact, isMonotonic);
    if (predicate == CmpInst::ICMP_NE) {
      const auto emitIsCrossing = [&](Value *iteration) {
        return builder.CreateZExt(builder.CreateICmpEQ(iteration, crossing), type);
      };
      range.first = builder.CreateAdd(range.first, emitIsCrossing(range.first));
      range.last = builder.CreateSub(range.last, emitIsCrossing(range.last));
      Value *isBefore = builder.CreateICmpSLT(crossing, range.first);
      range.isExact = builder.CreateAnd(
          range.isExact, builder.CreateOr(isBefore, builder.CreateICmpSGT(crossing, range.last)));
      continue;
    }

    const bool holdsAfterCrossing =
        (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) == isIncreasing;
    if (CmpInst::isStrictPredicate(predicate))
      crossing = builder.CreateAdd(crossing, builder.getInt64(holdsAfterCrossing ? 1 : -1));
    Value *&bound = holdsAfterCrossing ? range.first : range.last;
    Value *restricted = builder.CreateBinaryIntrinsic(
        holdsAfterCrossing ? Intrinsic::smax : Intrinsic::smin, bound, crossing);
    bound = builder.CreateSelect(isMonotonic, restricted, bound);
  }
  return range;
}

} // namespace dtiger

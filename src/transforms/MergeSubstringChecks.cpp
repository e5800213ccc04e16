// Merges the check of `substring(s, i, 1)` with a test of `i < size(s)` that precedes it.
//
// The check is unsigned, so the signed test does not imply it. But a size is not negative, so the
// check implies the test. The check is therefore made first, and the test only if the check fails:
// a scanner then needs one comparison for each byte, and its loops contain no failure path.
#include "Passes.h"

#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

/// Returns whether `source` ends with a branch that goes to `target` if and only if `predicate`
/// holds for `index` and `size`.
bool isEdgeTakenIf(BasicBlock &source, BasicBlock &target, CmpInst::Predicate predicate,
                   Value *index, Value *size) {
  CmpPredicate branchPredicate;
  BasicBlock *trueBlock = nullptr;
  BasicBlock *falseBlock = nullptr;
  return match(source.getTerminator(),
               m_Br(m_c_ICmp(branchPredicate, m_Specific(index), m_Specific(size)), trueBlock,
                    falseBlock)) &&
         trueBlock != falseBlock &&
         branchPredicate ==
             (trueBlock == &target ? predicate : CmpInst::getInversePredicate(predicate));
}

BasicBlock *getOtherSuccessor(BasicBlock &block, const BasicBlock *successor) {
  const Instruction *branch = block.getTerminator();
  return branch->getSuccessor(branch->getSuccessor(0) == successor ? 1 : 0);
}

/// Merges the check that leads to `failure`, if that block only reports an invalid substring.
bool mergeCheck(BasicBlock &failure) {
  auto *report = dyn_cast<CallInst>(&failure.front());
  BasicBlock *check = failure.getSinglePredecessor();
  BasicBlock *test = check ? check->getSinglePredecessor() : nullptr;
  if (!report || !test || !isCallOf(report, "tiger_fail_substring"))
    return false;
  // The arguments are the source position, `first`, `count` and `size`.
  Value *index = report->getArgOperand(3);
  Value *size = report->getArgOperand(5);
  if (!isa<Constant>(report->getArgOperand(4)) || !isa<UnreachableInst>(report->getNextNode()) ||
      !isEdgeTakenIf(*check, failure, CmpInst::ICMP_UGE, index, size) ||
      !isEdgeTakenIf(*test, *check, CmpInst::ICMP_SLT, index, size) ||
      any_of(*check, [](const Instruction &next) { return next.mayHaveSideEffects(); }))
    return false;

  BasicBlock *atEnd = getOtherSuccessor(*test, check);
  BasicBlock *outOfBounds = BasicBlock::Create(failure.getContext(), "substring.out_of_bounds",
                                               failure.getParent(), &failure);
  Instruction *testBranch = test->getTerminator();
  IRBuilder<> builder(testBranch);
  builder.CreateCondBr(builder.CreateICmpULT(index, size, "in_bounds"), check, outOfBounds);
  testBranch->eraseFromParent();
  atEnd->replacePhiUsesWith(test, outOfBounds);
  builder.SetInsertPoint(outOfBounds);
  builder.CreateCondBr(builder.CreateIsNeg(index, "is_negative"), &failure, atEnd);

  Instruction *checkBranch = check->getTerminator();
  builder.SetInsertPoint(checkBranch);
  builder.CreateBr(getOtherSuccessor(*check, &failure));
  checkBranch->eraseFromParent();
  // Its debug records may refer to values of `check`, which no longer dominates it.
  report->dropDbgRecords();
  return true;
}

} // namespace

PreservedAnalyses MergeSubstringChecksPass::run(Function &function,
                                                FunctionAnalysisManager & /*analyses*/) {
  bool changed = false;
  for (BasicBlock &block : function)
    changed |= terminatesProgram(block) && mergeCheck(block);
  return getPreservedAnalyses(changed);
}

} // namespace dtiger

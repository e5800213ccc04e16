// Converts a long chain of `if x = 1 ... else if x = 2 ...` to one `switch`. SimplifyCFG takes
// quadratic time for that, and therefore stops at about a hundred cases and leaves a chain of them.
#include "Passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

constexpr size_t minCaseCount = 32;

struct EqualityTest {
  Value *operand = nullptr;
  ConstantInt *constant = nullptr;
  BasicBlock *equalBlock = nullptr;
  BasicBlock *unequalBlock = nullptr;
};

std::optional<EqualityTest> matchEqualityTest(BasicBlock &block) {
  EqualityTest test;
  if (match(block.getTerminator(),
            m_Br(m_OneUse(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(test.operand),
                                         m_ConstantInt(test.constant))),
                 test.equalBlock, test.unequalBlock)) &&
      test.equalBlock->getSinglePredecessor() && test.unequalBlock->getSinglePredecessor())
    return test;
  return std::nullopt;
}

/// Adds the blocks of the chain that starts at `head` to `visited`, and those that a new `switch`
/// makes unreachable to `deadBlocks`.
void formSwitch(BasicBlock &head, const EqualityTest &first, SmallPtrSetImpl<BasicBlock *> &visited,
                SmallVectorImpl<BasicBlock *> &deadBlocks) {
  SmallMapVector<ConstantInt *, BasicBlock *, 8> cases;
  cases.insert({first.constant, first.equalBlock});
  SmallVector<BasicBlock *> links;
  BasicBlock *defaultBlock = first.unequalBlock;
  while (hasNItems(*defaultBlock, 2) && isa<ICmpInst>(defaultBlock->front()) &&
         defaultBlock->front().hasOneUse() &&
         defaultBlock->front().user_back() == defaultBlock->getTerminator()) {
    const std::optional<EqualityTest> test = matchEqualityTest(*defaultBlock);
    if (!test || test->operand != first.operand ||
        !cases.insert({test->constant, test->equalBlock}).second)
      break;
    visited.insert(links.emplace_back(defaultBlock));
    defaultBlock = test->unequalBlock;
  }
  if (cases.size() < minCaseCount)
    return;
  FoldSingleEntryPHINodes(defaultBlock);
  SwitchInst *dispatch = SwitchInst::Create(first.operand, defaultBlock, cases.size());
  for (const auto &[constant, block] : cases) {
    FoldSingleEntryPHINodes(block);
    dispatch->addCase(constant, block);
  }
  ReplaceInstWithInst(head.getTerminator(), dispatch);
  deadBlocks.append(links);
}

} // namespace

PreservedAnalyses FormSwitchesPass::run(Function &function,
                                        FunctionAnalysisManager & /*analyses*/) {
  if (hasNItemsOrLess(function, 2 * minCaseCount))
    return PreservedAnalyses::all();
  SmallPtrSet<BasicBlock *, 32> visited;
  SmallVector<BasicBlock *> deadBlocks;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    if (const std::optional<EqualityTest> test = matchEqualityTest(*block);
        test && !visited.contains(block))
      formSwitch(*block, *test, visited, deadBlocks);
  DeleteDeadBlocks(deadBlocks);
  return getPreservedAnalyses(!deadBlocks.empty());
}

} // namespace dtiger

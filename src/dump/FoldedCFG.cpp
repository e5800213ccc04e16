// Visits the blocks in reverse post-order, so a block's only predecessor is visited before it.
#include "FoldedCFG.h"

#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace dtiger {
namespace {

bool isFailureBlock(const BasicBlock *block) { return !getFailureHandlerName(*block).empty(); }

/// Returns whether `block` ends in a branch that either fails or continues.
bool endsInCheck(const BasicBlock &block) {
  return succ_size(&block) == 2 && count_if(successors(&block), isFailureBlock) == 1;
}

/// A failure block that a function always reaches, or that a `switch` selects, stays visible.
bool isFolded(const BasicBlock &block) {
  return isFailureBlock(&block) && !block.isEntryBlock() &&
         all_of(predecessors(&block), [](const BasicBlock *from) { return endsInCheck(*from); });
}

std::string formatEdgeLabel(const Instruction &terminator, unsigned successorIndex) {
  if (const auto *switchInst = dyn_cast<SwitchInst>(&terminator)) {
    const auto switchCase = SwitchInst::ConstCaseIt::fromSuccessorIndex(switchInst, successorIndex);
    return successorIndex == 0 ? "default"
                               : std::to_string(switchCase->getCaseValue()->getSExtValue());
  }
  if (terminator.getNumSuccessors() == 1)
    return "";
  return successorIndex == 0 ? "true" : "false";
}

} // namespace

StringRef getFailureHandlerName(const BasicBlock &block) {
  const auto *call = terminatesProgram(block)
                         ? dyn_cast_or_null<CallInst>(block.getTerminator()->getPrevNode())
                         : nullptr;
  const StringRef name = call ? call->getCalledOperand()->getName() : "";
  return name.starts_with("tiger_fail_") ? name : "";
}

std::vector<FoldedBlock> foldControlFlowGraph(const Function &function) {
  std::vector<FoldedBlock> nodes;
  DenseMap<const BasicBlock *, unsigned> nodeIndices;
  for (const BasicBlock *block : ReversePostOrderTraversal<const Function *>(&function)) {
    if (isFolded(*block))
      continue;
    const BasicBlock *predecessor = block->getSinglePredecessor();
    const bool followsCheck =
        predecessor && any_of(successors(predecessor),
                              [](const BasicBlock *successor) { return isFolded(*successor); });
    const unsigned index = followsCheck ? nodeIndices.at(predecessor) : nodes.size();
    if (!followsCheck)
      nodes.emplace_back();
    nodes[index].blocks.push_back(block);
    nodeIndices[block] = index;
  }

  for (const auto [index, node] : enumerate(nodes)) {
    const BasicBlock *lastBlock = node.blocks.back();
    MapVector<unsigned, SmallVector<std::string>> labelsByTarget;
    for (const auto [successorIndex, successor] : enumerate(successors(lastBlock)))
      if (const auto target = nodeIndices.find(successor); target != nodeIndices.end())
        labelsByTarget[target->second].push_back(
            formatEdgeLabel(*lastBlock->getTerminator(), successorIndex));
    for (const auto &[target, labels] : labelsByTarget)
      node.edges.push_back({target, join(labels, ", "), target <= index});
  }
  return nodes;
}

} // namespace dtiger

// Prefetches both children of a node in the search of a binary tree.
//
// The branch that selects a child is unpredictable, and the processor cannot start to load the
// other child until it has recovered from a misprediction. Prefetching overlaps the two delays. A
// search is a loop or a recursive function that replaces its node with one of two of its fields.
#include "Passes.h"
#include "Speculation.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Limits the time that one phi with many users takes.
constexpr unsigned maxInputCount = 4;

struct FieldLoad {
  LoadInst *load;
  int64_t offset;
};

/// Returns `value` and its offset, if it is the load of a field of `node`.
std::optional<FieldLoad> matchFieldLoad(Value *value, const Value &node) {
  auto *load = dyn_cast<LoadInst>(value);
  int64_t offset = 0;
  if (!load || GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                                load->getDataLayout()) != &node)
    return std::nullopt;
  return FieldLoad{load, offset};
}

struct Child {
  int64_t offset;
  Instruction *descent; ///< The call or the jump that continues with this child.
};

/// Appends to `children` the fields of `node` that `next` selects, through up to `maxPhiCount`
/// phis.
void collectChildren(const Value &node, const Use &next, unsigned maxPhiCount,
                     SmallVectorImpl<Child> &children) {
  auto *user = cast<Instruction>(next.getUser());
  if (const auto *merge = dyn_cast<PHINode>(user))
    user = merge->getIncomingBlock(next)->getTerminator();
  if (const std::optional<FieldLoad> field = matchFieldLoad(next, node))
    children.push_back({field->offset, user});
  else if (const auto *phi = dyn_cast<PHINode>(next);
           phi && phi != &node && maxPhiCount > 0 && phi->getNumIncomingValues() <= maxInputCount)
    for (const Use &input : phi->incoming_values())
      collectChildren(node, input, maxPhiCount - 1, children);
}

/// Prefetches the children of `node`, whose values in the next step are `nextNodes`.
bool prefetchChildren(Value &node, ArrayRef<const Use *> nextNodes, Function &function,
                      FunctionAnalysisManager &analyses) {
  SmallVector<Child> children;
  for (const Use *next : nextNodes)
    collectChildren(node, *next, /*maxPhiCount=*/1, children);
  if (children.size() != 2 || children[0].offset == children[1].offset)
    return false;
  const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  Instruction *first = children[0].descent;
  Instruction *second = children[1].descent;
  Instruction *branch = dominators.findNearestCommonDominator(first, second);
  // A traversal that visits both children has no such branch.
  if (branch == first || branch == second)
    return false;

  // A key follows the references in its record, so its load proves that they can be loaded too.
  LoadInst *key = nullptr;
  const int64_t maxChildOffset = std::max(children[0].offset, children[1].offset);
  for (User *address : node.users())
    if (isa<GetElementPtrInst>(address))
      for (User *user : address->users())
        if (const std::optional<FieldLoad> field = matchFieldLoad(user, node);
            field && field->offset > maxChildOffset &&
            dominators.dominates(field->load, key ? key : branch))
          key = field->load;
  if (!key)
    return false;

  IRBuilder<> builder(key);
  for (const Child &child : children) {
    Value *address = builder.CreatePtrAdd(&node, builder.getInt64(child.offset));
    emitPointeePrefetch(builder, address, "child");
  }
  return true;
}

} // namespace

PreservedAnalyses PrefetchChildrenPass::run(Function &function, FunctionAnalysisManager &analyses) {
  bool changed = false;
  const SmallVector<CallInst *> selfCalls = collectSelfCalls(function);
  for (Argument &parameter : function.args()) {
    const auto getArgument = [&](CallInst *call) -> const Use * {
      return &call->getArgOperandUse(parameter.getArgNo());
    };
    if (parameter.getType()->isPointerTy())
      changed |=
          prefetchChildren(parameter, map_to_vector(selfCalls, getArgument), function, analyses);
  }
  for (BasicBlock &block : function)
    for (PHINode &phi : block.phis())
      if (phi.getType()->isPointerTy())
        changed |= prefetchChildren(
            phi, SmallVector<const Use *>(make_pointer_range(phi.operands())), function, analyses);
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger

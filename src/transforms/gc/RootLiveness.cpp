// One pass numbers the positions of the function: one for each block and one for each safepoint.
// Each base pointer is then traced from its uses backwards to its definition, so the time is
// proportional to the total length of the live ranges.
#include "RootLiveness.h"

#include "BaseFinder.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace dtiger {
namespace {

class LivenessBuilder {
public:
  LivenessBuilder(RootLiveness &result, const BaseFinder &bases) : result(result), bases(bases) {}

  void collectUses(Function &function, const Safepoints &safepoints) {
    for (Argument &parameter : function.args())
      recordDefinition(parameter, {0, 0});
    for (const auto [blockIndex, block] : enumerate(result.blocks)) {
      blockIndices[block] = blockIndex;
      firstSafepoints.push_back(result.safepoints.size());
      for (Instruction &instruction : *block) {
        ProgramPoint point{static_cast<unsigned>(blockIndex),
                           static_cast<unsigned>(result.safepoints.size())};
        if (!forwardsPointer(instruction))
          recordOperands(instruction, point);
        if (safepoints.mayCollect(instruction) && !isTailCall(cast<CallInst>(instruction))) {
          result.safepoints.push_back(cast<CallInst>(&instruction));
          ++point.safepointIndex;
        }
        recordDefinition(instruction, point);
      }
    }
    firstSafepoints.push_back(result.safepoints.size());
    recordMergeInputs();
  }

  void computeRoots() {
    for (auto &[base, range] : liveRanges) {
      if (range.uses.empty())
        continue;
      if (Root root = traceLiveRange(*base, range); !root.safepointRanges.empty())
        result.roots.push_back(std::move(root));
    }
  }

private:
  /// The program point in a block just before the safepoint `safepointIndex`, which may be in a
  /// later block.
  struct ProgramPoint {
    unsigned blockIndex;
    unsigned safepointIndex;
    bool operator==(const ProgramPoint &) const = default;
  };
  struct LiveRange {
    ProgramPoint definition;
    SmallVector<ProgramPoint, 2> uses; ///< Without those at `definition`, which are the majority.
    bool isUsed = false;
    bool hasDerivedAddress = false;
  };

  void recordDefinition(Value &value, ProgramPoint point) {
    if (holdsPointer(value) && mayPointIntoHeap(value) && bases.getBase(&value) == &value)
      liveRanges[&value].definition = point;
  }

  void recordUse(Value *value, ProgramPoint point, bool isGatherBase = false) {
    const auto found =
        holdsPointer(*value) ? liveRanges.find(bases.getBase(value)) : liveRanges.end();
    if (found == liveRanges.end())
      return;
    auto &[base, range] = *found;
    if (!std::exchange(range.isUsed, true) && isa<PHINode, SelectInst>(base))
      usedMerges.push_back(cast<Instruction>(base));
    if (point != range.definition)
      range.uses.push_back(point);
    const auto *address = dyn_cast<GEPOperator>(value);
    const bool isFieldAddress =
        address && address->getPointerOperand() == base && address->hasAllConstantIndices();
    range.hasDerivedAddress |= isGatherBase || (value != base && !isFieldAddress);
  }

  void recordOperands(Instruction &instruction, ProgramPoint point) {
    if (isa<ExtractValueInst>(instruction)) // The size of a string.
      return;
    // LLVM may sink a comparison past the last use in the source. It needs only the addresses, so
    // it suffices that two objects were live simultaneously, when the second pointer was defined.
    if (auto *compare = dyn_cast<ICmpInst>(&instruction);
        compare && compare->isEquality() && holdsPointer(*compare->getOperand(0))) {
      const auto left = liveRanges.find(bases.getBase(compare->getOperand(0)));
      const auto right = liveRanges.find(bases.getBase(compare->getOperand(1)));
      if (left == liveRanges.end() || right == liveRanges.end())
        return;
      point = std::max(left, right)->second.definition;
    }
    for (Value *operand : instruction.operand_values())
      recordUse(operand, point, isa<GetElementPtrInst>(instruction));
  }

  /// The inputs of a phi or select are live only if its result is.
  void recordMergeInputs() {
    while (!usedMerges.empty()) {
      Instruction *merge = usedMerges.pop_back_val();
      const LiveRange &range = liveRanges.find(merge)->second;
      for (Use &input : merge->operands()) {
        if (auto *phi = dyn_cast<PHINode>(merge)) {
          if (const auto found = blockIndices.find(phi->getIncomingBlock(input));
              found != blockIndices.end())
            recordUse(input, getBlockEnd(found->second));
        } else {
          recordUse(input, range.definition);
        }
      }
    }
  }

  ProgramPoint getBlockEnd(unsigned blockIndex) const {
    return {blockIndex, firstSafepoints[blockIndex + 1]};
  }
  static unsigned getPosition(ProgramPoint point) {
    return point.blockIndex + point.safepointIndex;
  }

  Root traceLiveRange(Value &base, LiveRange &range) {
    Root root{&base, {}, getPosition(range.definition), 0, range.hasDerivedAddress};
    // The live range extends backwards from each point, and ends at the last such point in a block.
    SmallDenseMap<unsigned, unsigned, 4> liveEnds;
    SmallVector<ProgramPoint, 2> worklist = std::move(range.uses);
    while (!worklist.empty()) {
      const ProgramPoint point = worklist.pop_back_val();
      root.lastPosition = std::max(root.lastPosition, getPosition(point));
      const auto [entry, isNewBlock] = liveEnds.try_emplace(point.blockIndex, point.safepointIndex);
      entry->second = std::max(entry->second, point.safepointIndex);
      if (!isNewBlock || point.blockIndex == range.definition.blockIndex)
        continue;
      for (BasicBlock *predecessor : predecessors(result.blocks[point.blockIndex]))
        if (const auto found = blockIndices.find(predecessor); found != blockIndices.end())
          worklist.push_back(getBlockEnd(found->second));
    }
    for (const auto [blockIndex, end] : liveEnds) {
      const unsigned begin = blockIndex == range.definition.blockIndex
                                 ? range.definition.safepointIndex
                                 : firstSafepoints[blockIndex];
      if (begin < end)
        root.safepointRanges.emplace_back(begin, end);
    }
    sort(root.safepointRanges);
    return root;
  }

  RootLiveness &result;
  const BaseFinder &bases;
  DenseMap<const BasicBlock *, unsigned> blockIndices;
  std::vector<unsigned> firstSafepoints;             ///< By block index, and one more for the end.
  SmallMapVector<Value *, LiveRange, 64> liveRanges; ///< In the order of definition.
  SmallVector<Instruction *> usedMerges;
};

} // namespace

bool isTailCall(const CallInst &call) {
  const auto *returnInst = dyn_cast<ReturnInst>(call.getNextNode());
  return call.isTailCall() && returnInst &&
         (!returnInst->getReturnValue() || returnInst->getReturnValue() == &call);
}

RootLiveness computeRootLiveness(Function &function, const Safepoints &safepoints) {
  RootLiveness result;
  append_range(result.blocks, ReversePostOrderTraversal<Function *>(&function));
  BaseFinder bases(result.blocks);
  LivenessBuilder builder(result, bases);
  builder.collectUses(function, safepoints);
  builder.computeRoots();

  bases.eraseUnusedMerges(map_to_vector(result.roots, [](const Root &root) { return root.base; }));
  return result;
}

} // namespace dtiger

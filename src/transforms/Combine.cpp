// Peephole optimisations that depend on the semantics of Tiger or its runtime.
#include "Passes.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/OpaqueSelector.h"
#include "dtiger/ir/Partitions.h"
#include "dtiger/ir/RuntimeInfo.h"
#include "dtiger/ir/SymbolNames.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace dtiger {
namespace {

/// Folds `a - a / b * b` to a remainder. Also matches the division that substitutes 1 for a divisor
/// of -1, since the remainder is 0 for both.
Value *foldRemainder(Instruction &difference) {
  Value *dividend = nullptr;
  Value *factors[2] = {};
  if (!match(&difference,
             m_Sub(m_Value(dividend), m_Mul(m_Value(factors[0]), m_Value(factors[1])))))
    return nullptr;
  for (const unsigned quotientIndex : {0, 1}) {
    const auto divisor = m_Specific(factors[1 - quotientIndex]);
    const auto isMinusOne = m_SpecificICmp(ICmpInst::ICMP_EQ, divisor, m_AllOnes());
    Value *safeDivisor = factors[1 - quotientIndex];
    if (match(factors[quotientIndex], m_SDiv(m_Specific(dividend), divisor)) ||
        match(factors[quotientIndex],
              m_Select(isMinusOne, m_Neg(m_Specific(dividend)),
                       m_SDiv(m_Specific(dividend),
                              m_Value(safeDivisor, m_Select(isMinusOne, m_One(), divisor))))))
      return IRBuilder<>(&difference).CreateSRem(dividend, safeDivisor, "remainder");
  }
  return nullptr;
}

/// Folds a load of a newly allocated array's length to the allocation's length argument.
Value *foldArrayLength(LoadInst &load) {
  Value *array = load.getPointerOperand();
  // A dispatch case that is never selected may use the array as another environment.
  return isArrayAllocation(array) && load.getType()->isIntegerTy(32)
             ? cast<CallInst>(array)->getArgOperand(0)
             : nullptr;
}

/// Returns whether the edge from `predecessor` to the block of `index` is taken only if a condition
/// that matches `pattern` is true.
template <typename Pattern>
bool isEdgeGuardedBy(PHINode &index, BasicBlock *predecessor, const Pattern &pattern) {
  BasicBlock *successor = index.getParent();
  if (predecessor->getSingleSuccessor() && predecessor->getSinglePredecessor())
    successor = std::exchange(predecessor, predecessor->getSinglePredecessor());
  BasicBlock *falseSuccessor = nullptr;
  return match(predecessor->getTerminator(),
               m_Br(pattern, m_SpecificBB(successor), m_BasicBlock(falseSuccessor))) &&
         falseSuccessor != successor;
}

/// Returns whether `compare` is the check of a `substring`, whose second operand is the size of the
/// string.
bool isSubstringCheck(ICmpInst &compare) {
  auto *branch = compare.hasOneUse() ? dyn_cast<BranchInst>(compare.user_back()) : nullptr;
  auto *report = branch ? dyn_cast<CallInst>(&branch->getSuccessor(1)->front()) : nullptr;
  // The arguments are the source position, `first`, `count` and `size`.
  return report && isCallOf(report, "tiger_fail_substring") &&
         report->getArgOperand(5) == compare.getOperand(1);
}

/// Folds the bounds check of `a[i]` in `for i := 0 to length(a) - 1`, or with narrower constant
/// bounds, and likewise that of `substring(s, i, 1)`. LLVM loses the loop's entry condition if an
/// earlier loop over `a` has the same one, and does not know that a size is not negative.
Value *foldBoundsCheck(ICmpInst &compare) {
  auto *index = dyn_cast<PHINode>(compare.getOperand(0));
  Value *length = compare.getOperand(1);
  if (compare.getPredicate() != ICmpInst::ICMP_ULT || !index ||
      (!getArrayOfLengthLoad(length) && !isSubstringCheck(compare)))
    return nullptr;
  const auto upperBound = m_Sub(m_Specific(length), m_StrictlyPositive());
  for (const auto [value, predecessor] : zip_equal(index->incoming_values(), index->blocks())) {
    const bool isInBounds =
        match(value.get(), m_Add(m_Specific(index), m_One()))
            ? isEdgeGuardedBy(*index, predecessor,
                              m_SpecificICmp(ICmpInst::ICMP_SLT, m_Specific(index), upperBound))
            : match(value.get(), m_NonNegative()) &&
                  isEdgeGuardedBy(
                      *index, predecessor,
                      m_SpecificICmp(ICmpInst::ICMP_SLE, m_Specific(value.get()), upperBound));
    if (!isInBounds)
      return nullptr;
  }
  return ConstantInt::getTrue(compare.getType());
}

/// Folds a load of a string's first byte if the address is a literal, an entry of the character
/// table (whose first byte is its index), or a phi or select of such addresses.
class FirstByteFolder {
public:
  explicit FirstByteFolder(LoadInst &byteLoad) : load(byteLoad) {}

  Value *foldLoad() {
    Value *bytes = load.getPointerOperand();
    return isFoldable(bytes) && foundTableEntry ? materializeByte(bytes) : nullptr;
  }

private:
  static constexpr unsigned maxMergeCount = 16;

  Value *getTableIndex(Value *bytes) const {
    auto *entry = dyn_cast<GetElementPtrInst>(bytes);
    if (!entry || entry->getPointerOperand()->getName() != characterTableName)
      return nullptr;
    SmallMapVector<Value *, APInt, 4> indices;
    const unsigned indexBits = load.getDataLayout().getIndexSizeInBits(0);
    APInt offset(indexBits, 0);
    const bool isEntry = entry->collectOffset(load.getDataLayout(), indexBits, indices, offset) &&
                         offset.isZero() && indices.size() == 1 &&
                         indices.front().second == sizeof(uint64_t);
    return isEntry ? indices.front().first : nullptr;
  }

  Constant *foldLiteralLoad(Value *bytes) const {
    auto *constant = dyn_cast<Constant>(bytes);
    return constant ? ConstantFoldLoadFromConstPtr(constant, load.getType(), load.getDataLayout())
                    : nullptr;
  }

  bool isFoldable(Value *bytes) {
    if (getTableIndex(bytes))
      return foundTableEntry = true;
    if (!isa<PHINode, SelectInst>(bytes))
      return foldLiteralLoad(bytes);
    return !visitedMerges.insert(bytes).second ||
           (visitedMerges.size() <= maxMergeCount &&
            all_of(cast<User>(bytes)->operands(), [&](Value *operand) {
              return !operand->getType()->isPointerTy() || isFoldable(operand);
            }));
  }

  Value *materializeByte(Value *bytes) {
    // Table entries are cached too: a phi that lists a block twice needs the same value for both.
    if (Value *cached = foldedBytes.lookup(bytes))
      return cached;
    if (Value *index = getTableIndex(bytes))
      return foldedBytes[bytes] =
                 IRBuilder<>(cast<Instruction>(bytes)).CreateZExtOrTrunc(index, load.getType());
    if (!isa<PHINode, SelectInst>(bytes))
      return foldLiteralLoad(bytes);
    Instruction *merge = cast<Instruction>(bytes)->clone();
    foldedBytes[bytes] = merge;
    merge->mutateType(load.getType());
    merge->insertBefore(cast<Instruction>(bytes)->getIterator());
    for (Use &operand : merge->operands())
      if (operand->getType()->isPointerTy())
        operand = materializeByte(operand);
    return merge;
  }

  LoadInst &load;
  SmallPtrSet<Value *, 4> visitedMerges;
  SmallDenseMap<Value *, Value *> foldedBytes;
  bool foundTableEntry = false;
};

/// SimplifyCFG drops the alias tag of a load that it speculates. Without it, a variable seems to be
/// assigned by each store to the heap.
bool restoreAliasTag(Instruction &instruction) {
  constexpr unsigned maxUserCount = 32;
  auto *load = dyn_cast<LoadInst>(&instruction);
  auto *variable = load ? dyn_cast<GlobalVariable>(load->getPointerOperand()) : nullptr;
  if (!variable || !isInternalVariable(*variable) || load->hasMetadata(LLVMContext::MD_tbaa))
    return false;
  unsigned userCount = 0;
  for (User *user : variable->users()) {
    if (++userCount > maxUserCount)
      break;
    if (getLoadStorePointerOperand(user) == variable &&
        cast<Instruction>(user)->hasMetadata(LLVMContext::MD_tbaa)) {
      load->copyMetadata(*cast<Instruction>(user), LLVMContext::MD_tbaa);
      return true;
    }
  }
  return false;
}

Value *foldInstruction(Instruction &instruction) {
  if (isa<CallInst>(instruction))
    return foldOpaqueSelector(instruction);
  if (auto *compare = dyn_cast<ICmpInst>(&instruction))
    return foldBoundsCheck(*compare);
  auto *load = dyn_cast<LoadInst>(&instruction);
  if (!load)
    return foldRemainder(instruction);
  Value *length = foldArrayLength(*load);
  return length ? length : FirstByteFolder(*load).foldLoad();
}

} // namespace

PreservedAnalyses CombinePass::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    changed |= restoreAliasTag(instruction);
    if (Value *replacement = foldInstruction(instruction)) {
      instruction.replaceAllUsesWith(replacement);
      instruction.eraseFromParent();
      changed = true;
    }
  }
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger

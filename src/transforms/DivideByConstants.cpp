// Divides by a constant with one 64-bit multiplication (Granlund and Montgomery's method). LLVM's
// expansion uses 32 bits and corrects for the sign afterwards. Here the correction is independent
// of the multiplication, which reduces the latency of a remainder, as in a hash function, by 25%.
#include "Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace dtiger {
namespace {

struct PartialQuotient {
  Value *biasedQuotient; ///< The quotient, minus 1 if the dividend is negative.
  Value *signMask;       ///< -1 if the dividend is negative, else 0.
};

/// With 2^(bits-1) < divisor < 2^bits, the multiplier is below 2^32, so the product cannot
/// overflow.
PartialQuotient emitPartialQuotient(IRBuilder<> &builder, Value *dividend, uint64_t divisor) {
  const unsigned shift = 31 + Log2_64_Ceil(divisor);
  const uint64_t multiplier = (uint64_t{1} << shift) / divisor + 1;
  Value *product = builder.CreateMul(builder.CreateSExt(dividend, builder.getInt64Ty()),
                                     builder.getInt64(multiplier));
  return {builder.CreateTrunc(builder.CreateAShr(product, shift), dividend->getType()),
          builder.CreateAShr(dividend, 31)};
}

} // namespace

PreservedAnalyses DivideByConstantsPass::run(Function &function,
                                             FunctionAnalysisManager & /*analyses*/) {
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    const bool isQuotient = instruction.getOpcode() == Instruction::SDiv;
    if ((!isQuotient && instruction.getOpcode() != Instruction::SRem) ||
        !instruction.getType()->isIntegerTy(32))
      continue;
    auto *divisor = dyn_cast<ConstantInt>(instruction.getOperand(1));
    if (!divisor || !divisor->getValue().isStrictlyPositive() || divisor->getValue().isPowerOf2())
      continue;

    IRBuilder<> builder(&instruction);
    Value *dividend = instruction.getOperand(0);
    const auto [biasedQuotient, signMask] =
        emitPartialQuotient(builder, dividend, divisor->getZExtValue());
    Value *result = nullptr;
    if (isQuotient) {
      result = builder.CreateSub(biasedQuotient, signMask);
    } else {
      Value *correctedDividend = builder.CreateSub(dividend, builder.CreateAnd(signMask, divisor));
      result = builder.CreateSub(correctedDividend, builder.CreateMul(biasedQuotient, divisor));
    }
    instruction.replaceAllUsesWith(result);
    instruction.eraseFromParent();
    changed = true;
  }
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger

// Divides by a loop-invariant divisor with a multiplication and a shift (Granlund and Montgomery's
// method), which have a lower latency than a division and can be vectorised. The multiplier is
// computed before the outermost loop in which the divisor is invariant.
#include "LoopChecks.h"
#include "Passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Computing a reciprocal takes as long as several divisions.
constexpr unsigned minReciprocalTripCount = 8;

/// For each x from 0 to 2^31, `x * multiplier >> shift` is `x / magnitude`.
struct Reciprocal {
  Value *magnitude = nullptr;
  Value *multiplier = nullptr;
  Value *shift = nullptr;
};

bool isSigned(const Instruction &division) {
  return is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
}

Value *emitMagnitude(IRBuilder<> &builder, Value *value) {
  return builder.CreateBinaryIntrinsic(Intrinsic::abs, value, builder.getFalse());
}

/// With 2^(bits-1) < magnitude <= 2^bits, the multiplier is 2^(31+bits) / magnitude, rounded up. It
/// is below 2^32, and its error is below 2^bits / magnitude.
Reciprocal emitReciprocal(const Instruction &division, BasicBlock &preheader) {
  IRBuilder<> builder(preheader.getTerminator());
  // The divisor is checked in the loop, so it may be anything here.
  Value *magnitude = builder.CreateFreeze(division.getOperand(1));
  if (isSigned(division))
    magnitude = emitMagnitude(builder, magnitude);
  magnitude = builder.CreateBinaryIntrinsic(Intrinsic::umax, magnitude, builder.getInt32(1));
  Value *leadingZeros = builder.CreateBinaryIntrinsic(
      Intrinsic::ctlz, builder.CreateSub(magnitude, builder.getInt32(1)), builder.getFalse());
  Type *wideType = builder.getInt64Ty();
  Value *shift =
      builder.CreateZExt(builder.CreateSub(builder.getInt32(63), leadingZeros), wideType);
  Value *one = builder.getInt64(1);
  Value *quotient = builder.CreateUDiv(builder.CreateSub(builder.CreateShl(one, shift), one),
                                       builder.CreateZExt(magnitude, wideType));
  return {magnitude,
          builder.CreateTrunc(builder.CreateAdd(quotient, one), builder.getInt32Ty(), "reciprocal"),
          shift};
}

Value *emitDivision(Instruction &division, const Reciprocal &reciprocal) {
  IRBuilder<> builder(&division);
  Value *dividend = division.getOperand(0);
  Value *magnitude = isSigned(division) ? emitMagnitude(builder, dividend) : dividend;
  Value *product =
      builder.CreateMul(builder.CreateZExt(magnitude, builder.getInt64Ty()),
                        builder.CreateZExt(reciprocal.multiplier, builder.getInt64Ty()));
  Value *result =
      builder.CreateTrunc(builder.CreateLShr(product, reciprocal.shift), dividend->getType());
  const bool isRemainder =
      is_contained({Instruction::SRem, Instruction::URem}, division.getOpcode());
  if (isRemainder)
    result = builder.CreateSub(magnitude, builder.CreateMul(result, reciprocal.magnitude));
  if (!isSigned(division))
    return result;
  Value *signMask = builder.CreateAShr(
      isRemainder ? dividend : builder.CreateXor(dividend, division.getOperand(1)), 31);
  return builder.CreateSub(builder.CreateXor(result, signMask), signMask);
}

/// Returns the outermost counted loop around `division` in which its divisor is invariant. Another
/// loop, such as `while mod(n, p) = 0`, often ends in its first iteration.
Loop *findInvariantLoop(Instruction &division, FunctionAnalysisManager &analyses) {
  Function &function = *division.getFunction();
  Loop *outermost = nullptr;
  for (Loop *loop = analyses.getResult<LoopAnalysis>(function).getLoopFor(division.getParent());
       loop && loop->isLoopInvariant(division.getOperand(1)) && !areLoopPassesDisabled(*loop);
       loop = loop->getParentLoop()) {
    BasicBlock *latch = loop->getLoopLatch();
    if (!loop->getLoopPreheader() || !latch || !loop->isLoopExiting(latch))
      continue;
    ScalarEvolution &scalarEvolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    const SCEV *count = scalarEvolution.getExitCount(loop, latch);
    if (!isa<SCEVCouldNotCompute>(count) &&
        scalarEvolution.getUnsignedRangeMax(count).uge(minReciprocalTripCount - 1))
      outermost = loop;
  }
  return outermost;
}

} // namespace

PreservedAnalyses DivideByInvariantsPass::run(Function &function,
                                              FunctionAnalysisManager &analyses) {
  const DataLayout &layout = function.getDataLayout();
  if (!layout.isLegalInteger(64))
    return PreservedAnalyses::all();
  SmallVector<std::pair<Instruction *, BasicBlock *>> divisions;
  for (Instruction &division : instructions(function))
    if (division.isIntDivRem() && division.getType()->isIntegerTy(32) &&
        !isa<Constant>(division.getOperand(1)))
      if (const Loop *loop = findInvariantLoop(division, analyses);
          loop && (isSigned(division) || isKnownNonNegative(division.getOperand(0), layout)))
        divisions.emplace_back(&division, loop->getLoopPreheader());

  DenseMap<std::tuple<BasicBlock *, Value *, unsigned>, Reciprocal> reciprocals;
  for (const auto &[division, preheader] : divisions) {
    Reciprocal &reciprocal = reciprocals[{preheader, division->getOperand(1), isSigned(*division)}];
    if (!reciprocal.multiplier)
      reciprocal = emitReciprocal(*division, *preheader);
    division->replaceAllUsesWith(emitDivision(*division, reciprocal));
  }
  for (Instruction *division : make_first_range(divisions))
    division->eraseFromParent();
  return getPreservedAnalysesWithCFG(!divisions.empty());
}

} // namespace dtiger

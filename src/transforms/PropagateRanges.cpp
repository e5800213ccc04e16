// Applies the results of the range analysis: folds comparisons, among them run-time checks, makes
// divisions unsigned, marks arithmetic that cannot wrap, and narrows arrays. The ranges of loads
// and parameters are recorded in the IR, for the passes that see only one function.
#include "NarrowArrays.h"
#include "Passes.h"
#include "ValueRanges.h"

#include "dtiger/ir/Metadata.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace dtiger {
namespace {

bool isInt(const Value &value) { return value.getType()->isIntegerTy(32); }

/// Collects the changes to one module. Replacements are deferred, since `ranges` refers to the IR.
class RangeApplier {
public:
  explicit RangeApplier(ValueRanges &valueRanges) : ranges(valueRanges) {}

  void visitFunction(Function &function) {
    for (Argument &parameter : function.args())
      if (const std::optional<ConstantRange> range = foldOrGetRange(parameter))
        parameter.addAttr(Attribute::get(function.getContext(), Attribute::Range, *range));
    for (Instruction &instruction : instructions(function))
      visitInstruction(instruction);
  }

  void replaceValues() {
    for (const auto &[value, constant] : constants)
      value->replaceAllUsesWith(constant);
    for (BinaryOperator *division : unsignedDivisions) {
      auto *replacement = BinaryOperator::Create(
          division->getOpcode() == Instruction::SDiv ? Instruction::UDiv : Instruction::URem,
          division->getOperand(0), division->getOperand(1), "", division->getIterator());
      replacement->takeName(division);
      replacement->setDebugLoc(division->getDebugLoc());
      division->replaceAllUsesWith(replacement);
      division->eraseFromParent();
    }
  }

private:
  /// Returns the range of `value`, unless it is of no use or `value` is replaced by a constant.
  std::optional<ConstantRange> foldOrGetRange(Value &value) {
    if (!isInt(value))
      return std::nullopt;
    ConstantRange range = ranges.getRange(value);
    if (range.isSingleElement())
      constants.emplace_back(&value, ConstantInt::get(value.getType(), *range.getSingleElement()));
    if (range.isSingleElement() || range.isEmptySet() || range.isFullSet())
      return std::nullopt;
    return range;
  }

  void visitInstruction(Instruction &instruction) {
    const std::optional<ConstantRange> range = foldOrGetRange(instruction);
    if (auto *load = dyn_cast<LoadInst>(&instruction); load && range)
      setLoadRange(*load, *range);
    if (!isa<ICmpInst, BinaryOperator>(instruction) || !isInt(*instruction.getOperand(0)))
      return;
    const ConstantRange left = ranges.getRange(instruction.getOperandUse(0));
    const ConstantRange right = ranges.getRange(instruction.getOperandUse(1));
    if (left.isEmptySet() || right.isEmptySet())
      return;
    if (auto *compare = dyn_cast<ICmpInst>(&instruction)) {
      if (left.icmp(compare->getPredicate(), right))
        constants.emplace_back(compare, ConstantInt::getTrue(compare->getType()));
      else if (left.icmp(compare->getInversePredicate(), right))
        constants.emplace_back(compare, ConstantInt::getFalse(compare->getType()));
      return;
    }

    auto &operation = cast<BinaryOperator>(instruction);
    const Instruction::BinaryOps opcode = operation.getOpcode();
    if (opcode == Instruction::SDiv || opcode == Instruction::SRem) {
      // tiger-divide-by-invariants relies on a signed dividend having at most 31 bits of magnitude.
      if (left.isAllNonNegative() && right.isAllNonNegative() && right.isSingleElement())
        unsignedDivisions.push_back(&operation);
    } else if (is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, opcode)) {
      const auto cannotWrap = [&](unsigned kind) {
        return ConstantRange::makeGuaranteedNoWrapRegion(opcode, right, kind).contains(left);
      };
      if (cannotWrap(OverflowingBinaryOperator::NoSignedWrap))
        operation.setHasNoSignedWrap();
      if (cannotWrap(OverflowingBinaryOperator::NoUnsignedWrap))
        operation.setHasNoUnsignedWrap();
    }
  }

  ValueRanges &ranges;
  SmallVector<std::pair<Value *, Constant *>> constants;
  SmallVector<BinaryOperator *> unsignedDivisions;
};

} // namespace

PreservedAnalyses PropagateRangesPass::run(Module &module, ModuleAnalysisManager &analyses) {
  ValueRanges ranges(module,
                     analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
  RangeApplier applier(ranges);
  for (Function &function : module.getFunctionDefs())
    if (!function.hasOptNone() && !function.hasAvailableExternallyLinkage())
      applier.visitFunction(function);
  applier.replaceValues();
  narrowArrays(module, ranges);
  return PreservedAnalyses::none();
}

} // namespace dtiger

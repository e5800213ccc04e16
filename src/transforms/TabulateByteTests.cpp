// Replaces a condition that depends on one byte, such as "is a letter or a digit", with a load from
// a table of its 256 results. It runs after the other optimisations, which cannot see through the
// table.
#include "Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Two range tests and their conjunction are the shortest condition that a table makes faster.
constexpr size_t minInstructionCount = 5;
constexpr unsigned maxDepth = 12;
constexpr unsigned byteValueCount = 256;

class ByteTest {
public:
  /// Collects the instructions that compute `value`. Returns false unless their only input is one
  /// byte.
  bool collectInstructions(Value *value, unsigned depth = 0) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (isa<ConstantInt>(value) || steps.contains(instruction))
      return true;
    if (!instruction || instruction->isIntDivRem() ||
        !isa<BinaryOperator, ICmpInst, SelectInst, ZExtInst>(instruction))
      return value->getType()->isIntegerTy(CHAR_BIT) &&
             (byte == value || !std::exchange(byte, value));
    if (depth == maxDepth || !all_of(instruction->operand_values(), [&](Value *operand) {
          return collectInstructions(operand, depth + 1);
        }))
      return false;
    steps.insert(instruction);
    return true;
  }

  bool isProfitable() const {
    return byte && steps.size() >= minInstructionCount && count_if(steps, IsaPred<ICmpInst>) > 1;
  }

  /// Emits the load of the condition from a table, at the insertion point of `builder`.
  Value *emitLookup(IRBuilder<> &builder) const {
    Module &module = *builder.GetInsertBlock()->getModule();
    std::array<uint8_t, byteValueCount> results{};
    std::string name = "byte_test.";
    for (unsigned code = 0; code < byteValueCount; ++code)
      results[code] = evaluateCondition(builder.getInt8(code), module.getDataLayout());
    for (unsigned code = 1; code < byteValueCount; ++code)
      if (results[code] != results[code - 1])
        name += std::to_string(code) + ".";
    // The name lists the codes at which the result changes, so equal tables are shared.
    name += results.front() ? "true" : "false";
    Constant *initializer = ConstantDataArray::get(module.getContext(), results);
    Constant *table = module.getOrInsertGlobal(name, initializer->getType(), [&] {
      return new GlobalVariable(module, initializer->getType(), /*isConstant=*/true,
                                GlobalValue::PrivateLinkage, initializer, name);
    });
    Value *index = builder.CreateZExt(builder.CreateFreeze(byte),
                                      module.getDataLayout().getIndexType(table->getType()));
    return builder.CreateIsNotNull(
        builder.CreateLoad(builder.getInt8Ty(), builder.CreateInBoundsPtrAdd(table, index)),
        "byte_test");
  }

private:
  bool evaluateCondition(Constant *code, const DataLayout &dataLayout) const {
    SmallDenseMap<Value *, Constant *, 16> values{{byte, code}};
    for (Instruction *step : steps) {
      SmallVector<Constant *, 3> operands;
      for (Value *operand : step->operand_values())
        operands.push_back(isa<Constant>(operand) ? cast<Constant>(operand) : values.at(operand));
      values[step] = ConstantFoldInstOperands(step, operands, dataLayout);
    }
    return values.at(steps.back())->isOneValue();
  }

  Value *byte = nullptr;
  SmallSetVector<Instruction *, 8> steps; ///< Each follows its operands.
};

} // namespace

PreservedAnalyses TabulateByteTestsPass::run(Function &function,
                                             FunctionAnalysisManager & /*analyses*/) {
  bool changed = false;
  for (BasicBlock &block : function) {
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    ByteTest test;
    if (!branch || branch->isUnconditional() || !test.collectInstructions(branch->getCondition()) ||
        !test.isProfitable())
      continue;
    Value *condition = branch->getCondition();
    IRBuilder<> builder(branch);
    branch->setCondition(test.emitLookup(builder));
    RecursivelyDeleteTriviallyDeadInstructions(condition);
    changed = true;
  }
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger

// Whole-program range analysis. It finds the range of every int, and of the length of every array.
//
// A cell is an instruction, a parameter, a function's result, or the memory that has one alias tag:
// a variable, a field or the elements of an array type. Each cell starts empty and grows until it
// includes all that flows into it. A cell that keeps growing is widened to the limits of an integer
// type, so it changes a bounded number of times and the analysis takes linear time. An operand is
// restricted by the comparisons that dominate its use, and the result of a small function is
// computed separately for each call.
//
// The analysis requires that every store has its alias tag, so it must precede any pass that merges
// or speculates stores.
#pragma once

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

#include <deque>

namespace dtiger {

class ValueRanges {
public:
  ValueRanges(llvm::Module &module, llvm::FunctionAnalysisManager &analyses);

  /// Returns the range of the int `value`. It is empty if `value` is never computed.
  llvm::ConstantRange getRange(llvm::Value &value) { return evaluateValue(value, nullptr); }
  /// Returns the range of the int operand `use` when its user executes.
  llvm::ConstantRange getRange(llvm::Use &use) { return evaluateAtUse(*use, use, nullptr); }
  /// Returns the range of the ints that are stored in memory with the alias tag `tag`.
  llvm::ConstantRange getStoredRange(const llvm::MDNode &tag) { return readCell(&tag); }

private:
  /// The ranges of the arguments of one call, while its callee is evaluated for that call.
  using Arguments = llvm::SmallVector<llvm::ConstantRange, 4>;

  struct Cell {
    llvm::ConstantRange range = llvm::ConstantRange::getEmpty(32);
    unsigned changeCount = 0;
    /// The flows that read the cell.
    llvm::SmallVector<unsigned, 2> readers;
  };

  /// Merges the range of `operand` into `target`, or if `operand` is null, that of `instruction`.
  struct Flow {
    llvm::Instruction *instruction;
    llvm::Use *operand;
    const void *target;
    bool isQueued = false;
  };

  /// A value is related to `other` by `predicate` wherever `edge` dominates.
  struct Constraint {
    llvm::CmpInst::Predicate predicate;
    llvm::Value *other;
    llvm::BasicBlockEdge edge;
    const llvm::DominatorTree *dominators;
  };

  void addConstraints(llvm::BasicBlock &block, const llvm::DominatorTree &dominators);
  void addFlows(llvm::Instruction &instruction);
  void evaluateFlow(unsigned flowIndex);
  llvm::ConstantRange readCell(const void *key);
  llvm::ConstantRange evaluateValue(llvm::Value &value, const Arguments *arguments);
  llvm::ConstantRange evaluateAtUse(llvm::Value &value, const llvm::Use &use,
                                    const Arguments *arguments, bool restrictsOthers = true);
  llvm::ConstantRange evaluateInstruction(llvm::Instruction &instruction,
                                          const Arguments *arguments);
  llvm::ConstantRange evaluateCall(llvm::CallInst &call, const Arguments *arguments);

  llvm::DenseMap<const void *, Cell> cells;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<Constraint, 1>> constraints;
  /// The only returned operand of each function that is small enough to evaluate for each call.
  llvm::DenseMap<const llvm::Function *, llvm::Use *> smallFunctionResults;
  std::vector<Flow> flows;
  std::deque<unsigned> worklist;
  /// The flow that is being evaluated for the first time. Later evaluations read the same cells.
  std::optional<unsigned> newReader;
  /// The number of callee instructions that the current flow may still evaluate.
  unsigned remainingSteps = 0;
};

} // namespace dtiger

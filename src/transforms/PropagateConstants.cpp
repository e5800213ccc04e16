// Propagates constants through parameters, results and global variables.
//
// This replaces LLVM's IPSCCP, which miscompiles recursive calls that rotate their arguments
// (llvm-project #219503) and takes exponential time to widen the ranges of a long loop body. The
// lattice here has three levels (unknown, one constant, overdefined), so each value changes at most
// twice and the time is linear. Every block is assumed reachable.
#include "Passes.h"

#include "dtiger/ir/OpaqueSelector.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Returns whether all call sites of `function` are known.
bool isTracked(const Function &function) {
  return function.hasLocalLinkage() && !function.isDeclaration() && !function.hasAddressTaken();
}

/// Returns whether every use of `variable` is a load or store of its entire value.
bool isTracked(const GlobalVariable &variable) {
  return variable.hasLocalLinkage() && all_of(variable.uses(), [&](const Use &use) {
           const User *user = use.getUser();
           const bool isAddress =
               isa<LoadInst>(user) ||
               (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
           return isAddress && getLoadStoreType(user) == variable.getValueType();
         });
}

/// Computes a lattice value for each cell: an instruction, a parameter, a function's result or a
/// global variable's contents.
class ConstantSolver {
public:
  explicit ConstantSolver(Module &module) {
    for (Function &function : module) {
      if (isTracked(function))
        trackedGlobals.insert(&function);
      else
        for (Argument &parameter : function.args())
          mergeValue(&parameter, nullptr);
    }
    for (GlobalVariable &variable : module.globals()) {
      if (!isTracked(variable))
        continue;
      trackedGlobals.insert(&variable);
      if (!isa<UndefValue>(variable.getInitializer()))
        mergeValue(&variable, variable.getInitializer());
    }
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        seedInstruction(instruction);
    while (!worklist.empty())
      updateUsers(*worklist.pop_back_val());
  }

  /// Returns the constant value of `cell`, or null if it has none.
  Constant *getConstant(Value &cell) const { return states.lookup(&cell); }

private:
  /// Merges `value` into the lattice value of `cell`. A null `value` means overdefined.
  void mergeValue(Value *cell, Constant *value) {
    const auto [entry, wasUnknown] = states.try_emplace(cell, value);
    if (!wasUnknown && (!entry->second || entry->second == value))
      return;
    if (!wasUnknown)
      entry->second = nullptr;
    worklist.push_back(cell);
  }

  static bool isFoldable(const Instruction &instruction) {
    return isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, ExtractValueInst,
               InsertValueInst>(instruction);
  }

  /// Returns the tracked function or variable that `instruction` calls or loads, or null.
  Value *getSourceCell(Instruction &instruction) const {
    Value *source = nullptr;
    if (auto *call = dyn_cast<CallInst>(&instruction))
      source = call->getCalledFunction();
    else if (auto *load = dyn_cast<LoadInst>(&instruction))
      source = load->getPointerOperand();
    return trackedGlobals.contains(source) ? source : nullptr;
  }

  void seedInstruction(Instruction &instruction) {
    if (!isFoldable(instruction) && !isa<PHINode>(instruction) && !getSourceCell(instruction) &&
        !isOpaqueSelector(instruction))
      mergeValue(&instruction, nullptr);
    for (Use &operand : instruction.operands())
      if (auto *constant = dyn_cast<Constant>(operand))
        propagateValueToUse(operand, constant);
  }

  void updateUsers(Value &cell) {
    Constant *value = getConstant(cell);
    for (Use &use : cell.uses()) {
      if (!isa<GlobalValue>(cell))
        propagateValueToUse(use, value);
      else if (auto *user = dyn_cast<Instruction>(use.getUser());
               user && getSourceCell(*user) == &cell)
        mergeValue(user, value);
    }
  }

  void propagateValueToUse(Use &use, Constant *value) {
    auto *user = cast<Instruction>(use.getUser());
    if (isa<PHINode>(user) || (use.getOperandNo() == 0 && isOpaqueSelector(*user))) {
      mergeValue(user, value);
    } else if (isFoldable(*user)) {
      foldInstruction(*user);
    } else if (isa<ReturnInst>(user)) {
      mergeValue(user->getFunction(), value);
    } else if (auto *store = dyn_cast<StoreInst>(user)) {
      if (use.getOperandNo() == 0 && trackedGlobals.contains(store->getPointerOperand()))
        mergeValue(store->getPointerOperand(), value);
    } else if (auto *call = dyn_cast<CallInst>(user)) {
      if (call->isArgOperand(&use) && getSourceCell(*call))
        mergeValue(call->getCalledFunction()->getArg(use.getOperandNo()), value);
    }
  }

  void foldInstruction(Instruction &instruction) {
    SmallVector<Constant *> operands;
    for (Value *operand : instruction.operands()) {
      if (!isa<Constant>(operand) && !states.contains(operand))
        return;
      operands.push_back(isa<Constant>(operand) ? cast<Constant>(operand) : getConstant(*operand));
    }
    mergeValue(&instruction,
               is_contained(operands, nullptr)
                   ? nullptr
                   : ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout()));
  }

  /// An absent cell is unknown, and a null one is overdefined.
  DenseMap<Value *, Constant *> states;
  SmallPtrSet<Value *, 32> trackedGlobals;
  SmallVector<Value *> worklist;
};

} // namespace

PreservedAnalyses PropagateConstantsPass::run(Module &module,
                                              ModuleAnalysisManager & /*analyses*/) {
  const ConstantSolver solver(module);
  const auto replaceUsesIfConstant = [&](Value &cell) {
    Constant *constant = solver.getConstant(cell);
    if (constant)
      cell.replaceAllUsesWith(constant);
    return constant != nullptr;
  };
  for (Function &function : module.getFunctionDefs()) {
    for (Argument &parameter : function.args())
      replaceUsesIfConstant(parameter);
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (replaceUsesIfConstant(instruction) &&
          (!isa<CallInst>(instruction) || isOpaqueSelector(instruction)))
        instruction.eraseFromParent();
  }
  // Removes the failure blocks of checks that became constant, before the inliner measures them.
  for (Function &function : module.getFunctionDefs())
    removeUnreachableBlocks(function);
  return PreservedAnalyses::none();
}

} // namespace dtiger

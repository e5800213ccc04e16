// LLVM infers flags from the conditions that dominate an instruction, and keeps them when it hoists
// the instruction above those conditions. `freeze` does not make an address safe, because it yields
// an arbitrary pointer. The search stops at parameters, loads and call results, which the source
// program computes and which are therefore never poison.
//
// The exception is a global variable that a method or an escaping function reads. A call with one
// target has no dispatch test, so only the program's own conditions, such as a nil test of the
// object, keep it from executing before the variable is initialised. LICM moves the load above
// them.
#include "Poison.h"

#include "dtiger/ir/SymbolNames.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr StringLiteral uninitializedMetadata = "tiger.uninitialized";

bool mayReadUninitialized(const Value &value) {
  const auto *load = dyn_cast<LoadInst>(&value);
  const auto *variable = load ? dyn_cast<GlobalVariable>(load->getPointerOperand()) : nullptr;
  return variable && variable->getMetadata(uninitializedMetadata);
}

/// Visits the callee of `call`, and the callees of each function for which `visit` returns true.
void visitCallees(CallInst &call, function_ref<bool(Function &)> visit) {
  SmallVector<Function *> worklist{call.getCalledFunction()};
  while (!worklist.empty()) {
    Function *function = worklist.pop_back_val();
    if (!function || function->isDeclaration() || !visit(*function))
      continue;
    for (Instruction &instruction : instructions(*function))
      if (auto *nestedCall = dyn_cast<CallInst>(&instruction))
        worklist.push_back(nestedCall->getCalledFunction());
  }
}

/// Maps each function to the nearest common dominator of the entry point's `calls` that reach it.
DenseMap<Function *, Instruction *> findCallDominators(ArrayRef<CallInst *> calls,
                                                       const DominatorTree &dominators) {
  DenseMap<Function *, Instruction *> callDominators;
  for (CallInst *call : calls)
    visitCallees(*call, [&](Function &function) {
      Instruction *&dominator = callDominators[&function];
      Instruction *merged =
          dominator ? dominators.findNearestCommonDominator(dominator, call) : call;
      return std::exchange(dominator, merged) != merged;
    });
  return callDominators;
}

} // namespace

void markUninitializedReads(Module &module) {
  Function &entryPoint = *module.getFunction(entryPointName);
  SmallVector<CallInst *> calls;
  DenseMap<const Value *, StoreInst *> initializations;
  for (BasicBlock *block : ReversePostOrderTraversal(&entryPoint)) {
    for (Instruction &instruction : *block) {
      if (auto *call = dyn_cast<CallInst>(&instruction))
        calls.push_back(call);
      else if (auto *store = dyn_cast<StoreInst>(&instruction))
        initializations.try_emplace(store->getPointerOperand(), store);
    }
  }

  const DominatorTree dominators(entryPoint);
  const auto callDominators = findCallDominators(calls, dominators);
  for (GlobalVariable &variable : module.globals()) {
    if (!variable.hasInitializer() || !isa<UndefValue>(variable.getInitializer()))
      continue;
    const StoreInst *initialization = initializations.lookup(&variable);
    if (any_of(variable.users(), [&](User *user) {
          auto *load = dyn_cast<LoadInst>(user);
          const Instruction *dominator =
              load ? callDominators.lookup(load->getFunction()) : nullptr;
          return dominator && !(initialization && dominators.dominates(initialization, dominator));
        }))
      variable.setMetadata(uninitializedMetadata, MDNode::get(module.getContext(), {}));
  }
}

bool removePoisonSources(Value &value) {
  constexpr size_t maxVisitedCount = 64;
  SmallSetVector<Value *, 16> visited;
  SmallVector<Instruction *> computations;
  visited.insert(&value);
  for (size_t index = 0; index < visited.size(); ++index) {
    Value *current = visited[index];
    if (mayReadUninitialized(*current))
      return false;
    const bool isProgramValue = isa<Argument, LoadInst, AllocaInst>(current) ||
                                (isa<CallInst>(current) && !isa<IntrinsicInst>(current));
    if (isProgramValue || (isa<Constant>(current) && isGuaranteedNotToBePoison(current)))
      continue;
    auto *instruction = dyn_cast<Instruction>(current);
    if (!instruction || visited.size() > maxVisitedCount ||
        canCreatePoison(cast<Operator>(instruction), /*ConsiderFlagsAndMetadata=*/false))
      return false;
    computations.push_back(instruction);
    visited.insert_range(instruction->operand_values());
  }
  for (Instruction *instruction : computations)
    instruction->dropPoisonGeneratingAnnotations();
  return true;
}

} // namespace dtiger

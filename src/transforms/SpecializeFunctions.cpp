// Clones a function, also a recursive one, for the constants that a call passes to it, if they
// select the target of a call of a function value or are used as a divisor.
//
// An *input* of a function is a parameter, or a slot of an outer frame that is stored only once, so
// that a nested function is specialised together with its parent. The pass first propagates
// backwards which inputs are worth knowing. It then propagates constants forwards, but only those
// that are passed on unchanged, so a recursive function has a finite number of clones.
#include "Passes.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/OpaqueSelector.h"
#include "dtiger/ir/SymbolNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

#include <map>

using namespace llvm;

namespace dtiger {
namespace {

/// In instructions. All clones together may have the size of half the module, or the minimum.
constexpr unsigned maxCloneSize = 1000;
constexpr unsigned minTotalCloneSize = 4000;

/// Returns the value that is worth knowing for `instruction`, or null.
Value *getProfitableOperand(Instruction &instruction) {
  if (instruction.isIntDivRem()) {
    // The select substitutes 1 for a divisor of -1.
    auto *select = dyn_cast<SelectInst>(instruction.getOperand(1));
    return select ? select->getFalseValue() : instruction.getOperand(1);
  }
  return isOpaqueSelector(instruction) ? instruction.getOperand(0) : nullptr;
}

class Specializer {
public:
  explicit Specializer(Module &module)
      : module(module),
        remainingSize(std::max(minTotalCloneSize, module.getInstructionCount() / 2)) {}

  bool specializeModule() {
    findSlotStores();
    findProfitableInputs();
    if (profitableInputs.empty())
      return false;
    for (Function &function : module.getFunctionDefs())
      pendingInstances.push_back({&function, {}, nullptr});
    while (!pendingInstances.empty())
      redirectCalls(pendingInstances.pop_back_val());
    // The original functions were unchanged until now, so that they could be cloned.
    for (const auto &[call, clone] : redirections)
      call->setCalledFunction(clone);
    for (const auto &[key, clone] : clones) {
      for (Instruction &instruction : instructions(*clone))
        if (Constant *selector = foldOpaqueSelector(instruction))
          instruction.replaceAllUsesWith(selector);
      for (BasicBlock &block : *clone)
        SimplifyInstructionsInBlock(&block);
      removeUnreachableBlocks(*clone);
    }
    return !clones.empty();
  }

private:
  /// An `Argument`, or the `StoreInst` that initialises a frame slot.
  using Input = Value *;
  using Bindings = SmallVector<std::pair<Input, ConstantInt *>, 2>;

  struct Instance {
    Function *original;
    Bindings bindings;
    std::unique_ptr<ValueToValueMapTy> cloneMap; ///< Null for `original` itself.
  };

  void findSlotStores() {
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        if (auto *store = dyn_cast<StoreInst>(&instruction);
            store && store->getValueOperand()->getType()->isIntegerTy())
          if (const MDNode *tag = store->getMetadata(LLVMContext::MD_tbaa)) {
            const auto [entry, isFirst] = slotStores.try_emplace(tag, store);
            if (!isFirst || !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand())))
              entry->second = nullptr;
          }
  }

  /// Returns the constant or the input of `function` that equals `value`, or null. `value` is an
  /// operand in `function`, or the store of a slot that `function` reaches.
  Value *resolveValue(Value *value, const Function &function) const {
    if (const auto *load = dyn_cast<LoadInst>(value)) {
      StoreInst *store = slotStores.lookup(load->getMetadata(LLVMContext::MD_tbaa));
      if (!store || getLoadStoreType(store) != load->getType() ||
          !isOnStaticChain(*getUnderlyingObject(load->getPointerOperand())))
        return nullptr;
      value = store;
    }
    if (auto *store = dyn_cast<StoreInst>(value)) {
      if (store->getFunction() != &function)
        return store;
      value = store->getValueOperand();
    }
    return isa<Argument, ConstantInt>(value) ? value : nullptr;
  }

  /// Returns whether `frame` is that of the current call or of one that encloses it. The static
  /// link in a function value may belong to any other call.
  static bool isOnStaticChain(const Value &frame) {
    return isa<AllocaInst>(frame) || isStaticLink(frame);
  }

  /// Returns what `resolveValue` does, for the value that `call` gives to the callee's `input`.
  Value *resolveActual(const CallInst &call, Input input) const {
    if (const auto *parameter = dyn_cast<Argument>(input))
      return resolveValue(call.getArgOperand(parameter->getArgNo()), *call.getFunction());
    return isOnStaticChain(*call.getArgOperand(0)) ? resolveValue(input, *call.getFunction())
                                                   : nullptr;
  }

  void findProfitableInputs() {
    SmallVector<std::pair<Function *, Input>> worklist;
    const auto addInput = [&](Function &function, Value *input) {
      if (input && !isa<Constant>(input) && !function.hasFnAttribute(Attribute::NoInline) &&
          profitableInputs[&function].insert(input))
        worklist.emplace_back(&function, input);
    };
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        if (Value *operand = getProfitableOperand(instruction))
          addInput(function, resolveValue(operand, function));
    while (!worklist.empty()) {
      const auto [callee, input] = worklist.pop_back_val();
      for (User *user : callee->users())
        if (auto *call = dyn_cast<CallInst>(user))
          addInput(*call->getFunction(), resolveActual(*call, input));
    }
  }

  static ConstantInt *lookupConstant(Value *resolved, const Bindings &bindings) {
    for (const auto &[input, constant] : bindings)
      if (input == resolved)
        return constant;
    return dyn_cast_or_null<ConstantInt>(resolved);
  }

  void redirectCalls(const Instance &instance) {
    for (Instruction &instruction : instructions(*instance.original)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      const auto inputs = profitableInputs.find(call ? call->getCalledFunction() : nullptr);
      if (inputs == profitableInputs.end())
        continue;
      Bindings bindings;
      for (Input input : inputs->second)
        if (ConstantInt *constant = lookupConstant(resolveActual(*call, input), instance.bindings))
          bindings.emplace_back(input, constant);
      if (Function *clone = bindings.empty() ? nullptr : getOrCreateClone(*inputs->first, bindings))
        redirections.emplace_back(
            instance.cloneMap ? cast<CallInst>(instance.cloneMap->lookup(call)) : call, clone);
    }
  }

  /// Returns null if the clone would exceed the size limits.
  Function *getOrCreateClone(Function &original, const Bindings &bindings) {
    if (const auto entry = clones.find({&original, bindings}); entry != clones.end())
      return entry->second;
    unsigned &size = functionSizes[&original];
    if (size == 0)
      size = original.getInstructionCount();
    if (size > std::min(maxCloneSize, remainingSize))
      return nullptr;
    remainingSize -= size;

    auto cloneMap = std::make_unique<ValueToValueMapTy>();
    Function *clone = CloneFunction(&original, *cloneMap);
    clone->setName(original.getName() + specializedFunctionSuffix);
    for (const auto &[input, constant] : bindings)
      if (isa<Argument>(input))
        cloneMap->lookup(input)->replaceAllUsesWith(constant);
    for (Instruction &instruction : instructions(original))
      if (isa<LoadInst>(instruction))
        if (ConstantInt *constant = lookupConstant(resolveValue(&instruction, original), bindings))
          cloneMap->lookup(&instruction)->replaceAllUsesWith(constant);
    pendingInstances.push_back({&original, bindings, std::move(cloneMap)});
    return clones[{&original, bindings}] = clone;
  }

  Module &module;
  unsigned remainingSize;
  /// The only store of an integer with each alias tag, if it is to a frame; otherwise null.
  DenseMap<const MDNode *, StoreInst *> slotStores;
  DenseMap<Function *, SmallSetVector<Input, 2>> profitableInputs;
  DenseMap<const Function *, unsigned> functionSizes;
  std::map<std::pair<Function *, Bindings>, Function *> clones;
  SmallVector<Instance, 0> pendingInstances;
  SmallVector<std::pair<CallInst *, Function *>> redirections;
};

} // namespace

PreservedAnalyses SpecializeFunctionsPass::run(Module &module,
                                               ModuleAnalysisManager & /*analyses*/) {
  return getPreservedAnalyses(Specializer(module).specializeModule());
}

} // namespace dtiger

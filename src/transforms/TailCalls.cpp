// Ensures that calls in tail position use no stack space. LLVM recognises a tail call only if a
// `ret` of its value follows immediately, and emits a jump only if no argument is on the stack or
// the calling convention is `tailcc`. That convention adds overhead to every call, so it is used
// only where required. On a target without it, the excess arguments go through a global variable.
#include "Passes.h"
#include "ReplaceFunction.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/Partitions.h"
#include "dtiger/ir/TargetABI.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr StringLiteral excessArgumentsAttribute = "tiger-excess-arguments";

/// Tracks a call's result through the subsequent instructions that only forward it.
class ResultTracker {
public:
  explicit ResultTracker(CallInst &trackedCall) : call(trackedCall) {}

  /// Returns whether the only effect of the code after `call` is to return its result.
  bool reachesReturn() {
    const ReturnInst *returnInst = findReturn();
    return returnInst && (!returnInst->getReturnValue() || isResult(returnInst->getReturnValue()));
  }

  /// Returns the `ret` that follows `call` with no computation in between, or null.
  const ReturnInst *findReturn() {
    SmallPtrSet<BasicBlock *, 4> visited;
    for (Instruction *next = call.getNextNode();;) {
      if (auto *returnInst = dyn_cast<ReturnInst>(next))
        return returnInst;
      if (auto *branch = dyn_cast<BranchInst>(next); branch && branch->isUnconditional()) {
        BasicBlock *target = branch->getSuccessor(0);
        if (!visited.insert(target).second || visited.size() > maxPathLength)
          return nullptr;
        for (PHINode &phi : target->phis())
          phiValues[&phi] = resolvePhi(phi.getIncomingValueForBlock(branch->getParent()));
        next = &*target->getFirstNonPHIIt();
      } else if (isa<ExtractValueInst, InsertValueInst, LifetimeIntrinsic>(next)) {
        if (isa<LifetimeIntrinsic>(next))
          lifetimeMarkers.push_back(next);
        next = next->getNextNode();
      } else {
        return nullptr;
      }
    }
  }

  /// The markers that `reachesReturn` has passed.
  SmallVector<Instruction *, 2> lifetimeMarkers;

private:
  static constexpr unsigned maxPathLength = 16;

  Value *resolvePhi(Value *value) const { return phiValues.lookup_or(value, value); }

  bool isResult(Value *value) const {
    value = resolvePhi(value);
    if (value->getType() != call.getType())
      return false;
    if (value == &call || value == call.getReturnedArgOperand())
      return true;
    // Matches a string that is rebuilt from the extracted elements of the result.
    unsigned elementCount = 0;
    for (; auto *insertValue = dyn_cast<InsertValueInst>(value);
         value = insertValue->getAggregateOperand()) {
      auto *extractValue =
          dyn_cast<ExtractValueInst>(resolvePhi(insertValue->getInsertedValueOperand()));
      if (!extractValue || resolvePhi(extractValue->getAggregateOperand()) != &call ||
          extractValue->getIndices() != insertValue->getIndices())
        return false;
      ++elementCount;
    }
    return elementCount > 0 && elementCount == call.getType()->getStructNumElements();
  }

  CallInst &call;
  SmallDenseMap<Value *, Value *> phiValues;
};

/// Returns `instruction` if it calls a Tiger function and passes it no address of the stack.
CallInst *getTailCallCandidate(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->isTailCall() && call->getCalledFunction() &&
                 isInternalFunction(*call->getCalledFunction())
             ? call
             : nullptr;
}

/// Inserts a `ret` immediately after each call in tail position, and returns those calls.
SmallVector<CallInst *> exposeTailCalls(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (CallInst *call = getTailCallCandidate(instruction);
        call && ResultTracker(*call).reachesReturn())
      calls.push_back(call);

  for (CallInst *call : calls) {
    // Root lowering clears an inlined frame at its `lifetime.end`, which must therefore remain.
    ResultTracker tracker(*call);
    tracker.reachesReturn();
    for (const Instruction *marker : tracker.lifetimeMarkers)
      marker->clone()->insertBefore(call->getIterator());
    BasicBlock *block = call->getParent();
    changeToUnreachable(call->getNextNode());
    block->getTerminator()->eraseFromParent();
    ReturnInst::Create(call->getContext(), function.getReturnType()->isVoidTy() ? nullptr : call,
                       block)
        ->setDebugLoc(call->getDebugLoc());
  }
  if (!calls.empty())
    removeUnreachableBlocks(function);
  return calls;
}

bool isMutuallyRecursive(const CallInst *call) {
  const Function *caller = call->getFunction();
  const Function *callee = call->getCalledFunction();
  return callee != caller && getSCCIndex(*callee) == getSCCIndex(*caller);
}

/// Converting `n + f(m)` or `list{tail = f(m)}` to a loop adds code before each `ret`, which would
/// move the other calls of `function` out of tail position. Marking the self-calls `notail`
/// prevents this.
void disableAccumulatorRecursion(Function &function) {
  for (CallInst *call : collectSelfCalls(function))
    if (!ResultTracker(*call).reachesReturn())
      call->setTailCallKind(CallInst::TCK_NoTail);
}

void setCallingConvention(Function &function, CallingConv::ID convention) {
  function.setCallingConv(convention);
  for (User *user : function.users())
    cast<CallInst>(user)->setCallingConv(convention);
}

/// Returns the number of leading parameters of `function` that are passed in registers.
size_t countRegisterParameters(const Function &function, const TargetABI &abi) {
  uint64_t registerCount = 0;
  for (const Argument &parameter : function.args()) {
    registerCount +=
        divideCeil(function.getDataLayout().getTypeAllocSize(parameter.getType()), abi.pointerSize);
    if (registerCount > abi.argumentRegisterCount)
      return parameter.getArgNo();
  }
  return function.arg_size();
}

/// Replaces `function` with one that has only its first `keptCount` parameters. Callers store the
/// other arguments in a global variable, and the callee loads them before it makes any call, so one
/// variable serves all activations and the collector need not scan it.
void passExcessArgumentsInGlobal(Function &function, size_t keptCount) {
  LLVMContext &context = function.getContext();
  const ArrayRef<Type *> types = function.getFunctionType()->params();
  auto *areaType = StructType::get(context, types.drop_front(keptCount));
  // No nested function has this name, so LLVM does not rename it in only some partitions.
  GlobalVariable *area = createInternalVariable(
      *function.getParent(), Constant::getNullValue(areaType), function.getName() + ".0.arguments");
  const auto dropExcessAttributes = [&](AttributeList attributes) {
    for (size_t index = keptCount; index < types.size(); ++index)
      attributes = attributes.removeParamAttributes(context, index);
    return attributes;
  };

  Function *replacement = moveToNewFunction(
      function,
      FunctionType::get(function.getReturnType(), types.take_front(keptCount), /*isVarArg=*/false),
      dropExcessAttributes(function.getAttributes()));
  IRBuilder<> builder(context);
  if (!replacement->isDeclaration()) {
    builder.SetInsertPoint(replacement->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    for (const auto [index, parameter] : enumerate(function.args())) {
      Value *value =
          index < keptCount
              ? static_cast<Value *>(replacement->getArg(index))
              : builder.CreateLoad(types[index],
                                   builder.CreateStructGEP(areaType, area, index - keptCount));
      value->takeName(&parameter);
      parameter.replaceAllUsesWith(value);
    }
  }

  for (User *user : make_early_inc_range(function.users())) {
    auto *call = cast<CallInst>(user);
    builder.SetInsertPoint(call);
    const SmallVector<Value *> arguments(call->args());
    for (const auto [index, argument] : enumerate(drop_begin(arguments, keptCount)))
      builder.CreateStore(argument, builder.CreateStructGEP(areaType, area, index));
    CallInst *newCall =
        createReplacementCall(*call, *replacement, ArrayRef(arguments).take_front(keptCount));
    newCall->setAttributes(dropExcessAttributes(call->getAttributes()));
    call->replaceAllUsesWith(newCall);
    call->eraseFromParent();
  }
  function.eraseFromParent();
}

} // namespace

PreservedAnalyses ExposeTailCallsPass::run(Function &function,
                                           FunctionAnalysisManager & /*analyses*/) {
  const SmallVector<CallInst *> calls = exposeTailCalls(function);
  if (any_of(calls, isMutuallyRecursive))
    disableAccumulatorRecursion(function);
  return getPreservedAnalyses(!calls.empty());
}

// The partitions must agree on the conventions, so they are selected before the function passes.
// Those may still simplify what a call returns, so any call that a `ret` follows counts.
PreservedAnalyses PlanTailCallsPass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const TargetABI &abi = getTargetABI(module);
  // The caller and the callee of a tail call must have the same calling convention.
  EquivalenceClasses<Function *> conventionClasses;
  SetVector<Function *> calleesWithStackArguments;
  for (Function &function : module) {
    if (!isInternalFunction(function))
      continue;
    for (Instruction &instruction : instructions(function)) {
      CallInst *call = getTailCallCandidate(instruction);
      if (!call || !ResultTracker(*call).findReturn())
        continue;
      Function *callee = call->getCalledFunction();
      conventionClasses.unionSets(&function, callee);
      if (countRegisterParameters(*callee, abi) < callee->arg_size())
        calleesWithStackArguments.insert(callee);
      if (!abi.hasTailCallConvention)
        for (Function *member : {&function, callee})
          if (member->getCallingConv() != CallingConv::Fast)
            setCallingConvention(*member, CallingConv::Fast);
    }
  }
  for (Function *callee : calleesWithStackArguments) {
    if (!abi.hasTailCallConvention)
      callee->addFnAttr(excessArgumentsAttribute);
    else if (callee->getCallingConv() != CallingConv::Tail)
      for (Function *member : conventionClasses.members(callee))
        setCallingConvention(*member, CallingConv::Tail);
  }
  return PreservedAnalyses::all();
}

PreservedAnalyses GuaranteeTailCallsPass::run(Module &module, ModuleAnalysisManager &analyses) {
  for (Function &function : make_early_inc_range(module)) {
    if (!isInternalFunction(function))
      continue;
    exposeTailCalls(function);
    if (!function.hasFnAttribute(excessArgumentsAttribute))
      continue;
    analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear(
        function, function.getName());
    passExcessArgumentsInGlobal(function, countRegisterParameters(function, getTargetABI(module)));
  }
  return PreservedAnalyses::none();
}

} // namespace dtiger

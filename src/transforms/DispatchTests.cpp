// Finds dispatch tests by following the uses of each opaque selector. `tiger-expose-selectors`
// replaces the opaque selectors with their operands after the last pass that speculates loads.
#include "DispatchTests.h"

#include "Passes.h"

#include "dtiger/ir/OpaqueSelector.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr StringLiteral untraceableAttribute = "tiger-untraceable-dispatch";

/// Returns whether the user of `use` can carry its operand, a selector or a test of one, to a
/// branch. A select of ints on such a test is the result of the dispatch instead.
bool propagatesSelector(const Use &use) {
  const User *user = use.getUser();
  if (isa<SelectInst>(user))
    return use.getOperandNo() != 0 || user->getType()->isIntegerTy(1);
  return isa<PHINode, CmpInst, CastInst, BinaryOperator, FreezeInst>(user);
}

SmallVector<const Instruction *> findDispatchTests(const Function &function) {
  if (getOpaqueSelectorFunctions(*function.getParent()).empty())
    return {};
  SmallSetVector<const Value *, 16> dependents;
  for (const Instruction &instruction : instructions(function))
    if (isOpaqueSelector(instruction))
      dependents.insert(&instruction);
  SmallVector<const Instruction *> tests;
  for (size_t index = 0; index < dependents.size(); ++index) {
    for (const Use &use : dependents[index]->uses()) {
      if (isa<BranchInst, SwitchInst>(use.getUser()))
        tests.push_back(cast<Instruction>(use.getUser()));
      else if (propagatesSelector(use))
        dependents.insert(use.getUser());
    }
  }
  return tests;
}

SmallVector<CallInst *> collectOpaqueSelectors(const Module &module) {
  SmallVector<CallInst *> calls;
  for (Function *function : getOpaqueSelectorFunctions(module))
    for (User *user : function->users())
      calls.push_back(cast<CallInst>(user));
  return calls;
}

void exposeSelector(Instruction &call) {
  call.replaceAllUsesWith(call.getOperand(0));
  call.eraseFromParent();
}

} // namespace

SmallPtrSet<const Loop *, 4> findDispatchingLoops(const Function &function, const LoopInfo &loops) {
  SmallPtrSet<const Loop *, 4> dispatchingLoops;
  if (loops.empty())
    return dispatchingLoops;
  if (function.hasFnAttribute(untraceableAttribute))
    return {from_range, loops.getLoopsInPreorder()};
  for (const Instruction *test : findDispatchTests(function))
    for (const Loop *loop = loops.getLoopFor(test->getParent());
         loop && dispatchingLoops.insert(loop).second;)
      loop = loop->getParentLoop();
  return dispatchingLoops;
}

// CodeExtractor copies the attribute to the outlined function.
void prepareDispatchTestsForOutlining(Function &function) {
  if (!findDispatchTests(function).empty())
    function.addFnAttr(untraceableAttribute);
}

SmallPtrSet<const Value *, 8> findPolymorphicMerges(const Module &module) {
  SmallVector<const Value *> worklist;
  SmallPtrSet<const Function *, 8> functions;
  for (const CallInst *call : collectOpaqueSelectors(module)) {
    if (!isa<Constant>(call->getArgOperand(1)))
      worklist.push_back(call->getArgOperand(1));
    if (!functions.insert(call->getFunction()).second)
      continue;
    // A load that SimplifyCFG has speculated out of a case has no alias tag.
    for (const Instruction &instruction : instructions(*call->getFunction()))
      if (isa<LoadInst>(instruction) && !instruction.hasMetadata(LLVMContext::MD_tbaa))
        worklist.push_back(&instruction);
  }
  SmallPtrSet<const Value *, 8> merges;
  while (!worklist.empty())
    for (const User *user : worklist.pop_back_val()->users())
      if (isa<PHINode, SelectInst>(user) && user->getType()->isPointerTy() &&
          merges.insert(user).second)
        worklist.push_back(user);
  return merges;
}

void removeSelectorLinks(Module &module) {
  for (CallInst *call : collectOpaqueSelectors(module))
    call->setArgOperand(1, Constant::getNullValue(call->getArgOperand(1)->getType()));
}

void exposeRemainingSelectors(Module &module) {
  for (CallInst *call : collectOpaqueSelectors(module))
    exposeSelector(*call);
  for (Function *function : getOpaqueSelectorFunctions(module))
    function->eraseFromParent();
}

PreservedAnalyses ExposeSelectorsPass::run(Function &function,
                                           FunctionAnalysisManager & /*analyses*/) {
  if (getOpaqueSelectorFunctions(*function.getParent()).empty())
    return PreservedAnalyses::all();
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (isOpaqueSelector(instruction)) {
      exposeSelector(instruction);
      changed = true;
    }
  }
  return getPreservedAnalysesWithCFG(changed);
}

} // namespace dtiger

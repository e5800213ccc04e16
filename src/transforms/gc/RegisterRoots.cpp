// Merges the pointer-typed global variables into one array, and registers it with the collector as
// roots. This must follow optimisation, because it makes their addresses escape. Every
// partition has all the variables, and so computes the same array.
#include "Passes.h"

#include "dtiger/ir/Partitions.h"
#include "dtiger/ir/RuntimeFunction.h"
#include "dtiger/ir/SymbolNames.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace dtiger {
namespace {

SmallVector<GlobalVariable *> collectRootVariables(Module &module) {
  SmallVector<GlobalVariable *> variables;
  for (GlobalVariable &variable : module.globals())
    if (isInternalVariable(variable) && !variable.isConstant() &&
        variable.getValueType()->isPointerTy())
      variables.push_back(&variable);
  return variables;
}

} // namespace

// GlobalOpt removes the stores of nil to a variable that is never loaded but keeps the others, for
// the sake of leak checkers. As a root, it would therefore retain its object until the program
// exits.
PreservedAnalyses EraseUnreadRootsPass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (GlobalVariable *variable : collectRootVariables(module)) {
    if (!all_of(variable->users(), IsaPred<StoreInst>))
      continue;
    while (!variable->use_empty())
      cast<StoreInst>(variable->user_back())->eraseFromParent();
    variable->eraseFromParent();
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses RegisterRootsPass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const SmallVector<GlobalVariable *> variables = collectRootVariables(module);
  if (variables.empty())
    return PreservedAnalyses::all();

  IRBuilder<> builder(module.getContext());
  SmallVector<Constant *> initializers;
  for (GlobalVariable *variable : variables)
    initializers.push_back(variable->getInitializer());
  auto *type = ArrayType::get(builder.getPtrTy(), variables.size());
  GlobalVariable *roots =
      createInternalVariable(module, ConstantArray::get(type, initializers), "tiger.roots");
  for (const auto [index, variable] : enumerate(variables)) {
    roots->copyMetadata(variable, index * module.getDataLayout().getPointerSize());
    variable->replaceAllUsesWith(builder.CreateConstInBoundsGEP2_64(type, roots, 0, index));
    variable->eraseFromParent();
  }
  if (Function *entryPoint = module.getFunction(entryPointName)) {
    builder.SetInsertPoint(entryPoint->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.CreateCall(RUNTIME_FUNCTION(module, tiger_set_roots),
                       {roots, builder.getInt64(module.getDataLayout().getTypeAllocSize(type))});
  }
  return PreservedAnalyses::none();
}

} // namespace dtiger

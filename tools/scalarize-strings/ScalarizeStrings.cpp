// A Clang plugin that gives the runtime's entry points the same IR types on every target.
//
// Compiled programs pass a string as the scalars `ptr, i64` and return it as `{ptr, i64}`. Only the
// C ABI of x86-64 lowers `runtime::String` to that. The others use integers or memory, which would
// hide the pointer from the root analysis after inlining, and no C++ type avoids that. So on those
// targets Abi.h makes Clang pass a `String` by address, and this plugin replaces each address with
// the two scalars before the runtime is optimised.
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace {

/// An argument that is passed by address is `dead_on_return`. In an entry point, only strings are.
bool isStringParameter(const Argument &parameter) {
  return parameter.hasAttribute(Attribute::DeadOnReturn);
}

class FunctionRewriter {
public:
  explicit FunctionRewriter(Function &original)
      : original(original), builder(original.getContext()),
        stringType(StructType::get(builder.getPtrTy(), builder.getInt64Ty())) {}

  void rewriteFunction() {
    createReplacement();
    if (!original.isDeclaration())
      moveBody();
    for (User *user : make_early_inc_range(original.users()))
      if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == &original)
        rewriteCall(*call);
    original.replaceAllUsesWith(replacement);
    original.eraseFromParent();
  }

private:
  void createReplacement() {
    const AttributeList attributes = original.getAttributes();
    SmallVector<Type *> types;
    SmallVector<AttributeSet> parameterAttributes;
    for (const Argument &parameter : original.args()) {
      if (isStringParameter(parameter)) {
        append_range(types, stringType->elements());
        parameterAttributes.resize(types.size());
      } else if (!parameter.hasStructRetAttr()) {
        types.push_back(parameter.getType());
        parameterAttributes.push_back(attributes.getParamAttrs(parameter.getArgNo()));
      }
    }
    Type *resultType = original.hasStructRetAttr() ? stringType : original.getReturnType();
    replacement = Function::Create(FunctionType::get(resultType, types, /*isVarArg=*/false),
                                   original.getLinkage(), "", original.getParent());
    replacement->takeName(&original);
    replacement->copyAttributesFrom(&original);
    replacement->setAttributes(AttributeList::get(original.getContext(), attributes.getFnAttrs(),
                                                  attributes.getRetAttrs(), parameterAttributes));
  }

  void moveBody() {
    replacement->splice(replacement->end(), &original);
    builder.SetInsertPoint(replacement->getEntryBlock().begin());
    Value *resultSlot = nullptr;
    Argument *next = replacement->arg_begin();
    for (Argument &parameter : original.args()) {
      Value *value = nullptr;
      if (parameter.hasStructRetAttr()) {
        value = resultSlot = builder.CreateAlloca(stringType);
      } else if (isStringParameter(parameter)) {
        value = builder.CreateAlloca(stringType);
        for (const unsigned index : {0, 1})
          builder.CreateStore(next++, builder.CreateStructGEP(stringType, value, index));
      } else {
        value = next++;
      }
      parameter.replaceAllUsesWith(value);
    }
    for (BasicBlock &block : *replacement) {
      if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && resultSlot) {
        builder.SetInsertPoint(exit);
        builder.CreateRet(builder.CreateLoad(stringType, resultSlot));
        exit->eraseFromParent();
      }
    }
  }

  void rewriteCall(CallInst &call) {
    builder.SetInsertPoint(&call);
    SmallVector<Value *> arguments;
    for (const auto [parameter, argument] : zip_equal(original.args(), call.args())) {
      if (isStringParameter(parameter))
        for (const auto [index, type] : enumerate(stringType->elements()))
          arguments.push_back(
              builder.CreateLoad(type, builder.CreateStructGEP(stringType, argument, index)));
      else if (!parameter.hasStructRetAttr())
        arguments.push_back(argument);
    }
    CallInst *newCall = builder.CreateCall(replacement, arguments);
    newCall->setCallingConv(call.getCallingConv());
    if (original.hasStructRetAttr())
      builder.CreateStore(newCall, call.getArgOperand(0));
    else
      call.replaceAllUsesWith(newCall);
    call.eraseFromParent();
  }

  Function &original;
  Function *replacement = nullptr;
  IRBuilder<> builder;
  StructType *stringType;
};

struct ScalarizeStringsPass : PassInfoMixin<ScalarizeStringsPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    for (Function &function : make_early_inc_range(module))
      if (function.getName().starts_with("tiger_") && !function.isVarArg() &&
          (function.hasStructRetAttr() || any_of(function.args(), isStringParameter)))
        FunctionRewriter(function).rewriteFunction();
    return PreservedAnalyses::none();
  }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {.APIVersion = LLVM_PLUGIN_API_VERSION,
          .PluginName = "scalarize-strings",
          .PluginVersion = LLVM_VERSION_STRING,
          .RegisterPassBuilderCallbacks = [](PassBuilder &builder) {
            builder.registerPipelineStartEPCallback(
                [](ModulePassManager &passes, OptimizationLevel /*level*/) {
                  passes.addPass(ScalarizeStringsPass());
                });
          }};
}

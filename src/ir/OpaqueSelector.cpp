#include "dtiger/ir/OpaqueSelector.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger {
namespace {

constexpr StringLiteral classSelectorName = "tiger.selector.i32";
constexpr StringLiteral codeSelectorName = "tiger.selector.i64";

} // namespace

CallInst *emitOpaqueSelector(IRBuilderBase &builder, Value *selector, Value *link) {
  LLVMContext &context = builder.getContext();
  AttrBuilder attributes(context);
  attributes.addMemoryAttr(MemoryEffects::none());
  for (const Attribute::AttrKind kind :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::Speculatable, Attribute::NoFree,
        Attribute::NoSync, Attribute::NoCallback})
    attributes.addAttribute(kind);
  Type *type = selector->getType();
  const FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      type->isIntegerTy(32) ? classSelectorName : codeSelectorName,
      AttributeList::get(context, AttributeList::FunctionIndex, attributes)
          .addParamAttribute(context, 1,
                             Attribute::getWithCaptureInfo(context, CaptureInfo::none())),
      type, type, link->getType());
  return builder.CreateCall(callee, {selector, link}, "selector");
}

bool isOpaqueSelector(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && call->arg_size() == 2 &&
         is_contained({classSelectorName, codeSelectorName}, call->getCalledOperand()->getName());
}

SmallVector<Function *, 2> getOpaqueSelectorFunctions(const Module &module) {
  SmallVector<Function *, 2> functions;
  for (const StringRef name : {classSelectorName, codeSelectorName})
    if (Function *function = module.getFunction(name))
      functions.push_back(function);
  return functions;
}

Constant *foldOpaqueSelector(const Value &value) {
  return isOpaqueSelector(value) ? dyn_cast<Constant>(cast<CallInst>(value).getArgOperand(0))
                                 : nullptr;
}

} // namespace dtiger

#include "dtiger/ir/RuntimeFunction.h"

#include "dtiger/ir/TargetABI.h"

using namespace llvm;

namespace dtiger {

AttributeList getCCallAttributes(const Module &module, FunctionType *type) {
  AttributeList attributes;
  if (!getTargetABI(module).signExtendsInts)
    return attributes;
  for (const auto [index, parameterType] : enumerate(type->params()))
    if (parameterType->isIntegerTy(32))
      attributes = attributes.addParamAttribute(module.getContext(), index, Attribute::SExt);
  if (type->getReturnType()->isIntegerTy(32))
    attributes = attributes.addRetAttribute(module.getContext(), Attribute::SExt);
  return attributes;
}

FunctionCallee getOrInsertCFunction(Module &module, StringRef name, FunctionType *type) {
  if (GlobalValue *existing = module.getNamedValue(name))
    return {type, existing};
  return module.getOrInsertFunction(name, type, getCCallAttributes(module, type));
}

} // namespace dtiger

#include "ReplaceFunction.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace dtiger {

Function *moveToNewFunction(Function &function, FunctionType *type, AttributeList attributes) {
  Function *replacement = Function::Create(type, function.getLinkage());
  function.getParent()->getFunctionList().insert(function.getIterator(), replacement);
  replacement->takeName(&function);
  replacement->copyAttributesFrom(&function);
  replacement->setAttributes(attributes);
  replacement->copyMetadata(&function, 0);
  replacement->splice(replacement->end(), &function);
  return replacement;
}

CallInst *createReplacementCall(CallInst &call, Function &callee, ArrayRef<Value *> arguments) {
  CallInst *replacement = CallInst::Create(&callee, arguments, "", call.getIterator());
  replacement->setCallingConv(call.getCallingConv());
  replacement->setTailCallKind(call.getTailCallKind());
  replacement->copyMetadata(call);
  replacement->takeName(&call);
  return replacement;
}

} // namespace dtiger

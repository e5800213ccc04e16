// Constructors and attributes.
#include "IRGenerator.h"

namespace dtiger {

LValue IRGenerator::emitMemberLValue(const ClassType &type, llvm::Value *object,
                                     const VarDecl &member) {
  if (member.type->isVoid())
    return {nullptr, member.type};
  // The key is not `&member`, which stands for the frame slot of an environment's variable.
  return {builder.CreateStructGEP(state.classLayout.getStructType(type), object,
                                  state.classLayout.getMemberIndex(member),
                                  member.id.getText() + ".addr"),
          member.type, state.getAliasTag(&member.id, member.id.getText()), object};
}

RValue IRGenerator::emitConstructorBody() {
  const ClassType &type = *functionDecl.declaringClass;
  llvm::SmallVector<const ClassType *> chain = getInheritanceChain(type);
  if (state.program.dialect == Dialect::Epita)
    std::ranges::reverse(chain);
  llvm::DenseMap<const VarDecl *, RValue> values;
  for (const ClassType *ancestor : chain) {
    for (const VarDecl *attribute : ancestor->attributes) {
      setDebugLocation(attribute->range.begin);
      values[attribute] = hasLiteralInitializer(*attribute)
                              ? visit(*attribute->init)
                              : emitImplicitCall(*attribute->initializer, attribute->id.getText());
    }
    if (const Environment *environment = state.closures.getEnvironment(*ancestor))
      values[environment->variable] = {emitLinkArgument(*ancestor->methods.front())};
  }

  setDebugLocation(functionDecl.range.begin);
  llvm::Value *object = emitAllocation(state.getOrCreateAllocator(type),
                                       state.classLayout.getCellSize(type), type.id.getText());
  builder.CreateStore(state.createObjectHeader(type), object)
      ->setMetadata(llvm::LLVMContext::MD_tbaa, state.getHeaderAliasTag());
  for (const ClassType *ancestor : chain)
    for (const VarDecl *member : state.classLayout.getMembers(*ancestor))
      emitStore(emitMemberLValue(*ancestor, object, *member), values.at(member));
  return {object};
}

RValue IRGenerator::emitImplicitCall(const FunctionDecl &callee, const llvm::Twine &name) {
  return emitCallResult(*createCall(state.getFunction(callee), emitLinkArgument(callee)),
                        *callee.resultType, name);
}

RValue IRGenerator::visitNew(const NewExpr &expr) {
  return emitImplicitCall(*llvm::cast<ClassType>(expr.type)->constructor, "object");
}

} // namespace dtiger

// Loads, stores and constants.
#include "IRGenerator.h"

namespace dtiger {

llvm::Value *IRGenerator::emitComponentAddress(const LValue &lvalue, unsigned index) {
  if (index == 0)
    return lvalue.address;
  return builder.CreateStructGEP(state.typeLowering.getStringType(), lvalue.address, index,
                                 getComponentSuffix(*lvalue.type, index).drop_front() + ".addr");
}

RValue IRGenerator::emitLoad(const LValue &lvalue, const llvm::Twine &name) {
  RValue value;
  for (const auto [index, type] :
       llvm::enumerate(state.typeLowering.getComponentTypes(*lvalue.type))) {
    const llvm::StringRef suffix = getComponentSuffix(*lvalue.type, index);
    llvm::LoadInst *load = builder.CreateLoad(type, emitComponentAddress(lvalue, index),
                                              name + (suffix.empty() ? ".value" : suffix));
    load->setMetadata(llvm::LLVMContext::MD_tbaa, lvalue.aliasTag);
    value.push_back(load);
  }
  return value;
}

void IRGenerator::emitStore(const LValue &lvalue, const RValue &value) {
  for (const auto [index, component] : llvm::enumerate(value))
    builder.CreateStore(component, emitComponentAddress(lvalue, index))
        ->setMetadata(llvm::LLVMContext::MD_tbaa, lvalue.aliasTag);
}

RValue IRGenerator::emitStringConstant(llvm::StringRef text) {
  // The size is the low half of the second word, and a constant has no spare capacity.
  return {state.getOrCreateStringBytes(text), builder.getInt64(text.size())};
}

RValue IRGenerator::visitNil(const NilExpr & /*expr*/) {
  return {llvm::ConstantPointerNull::get(builder.getPtrTy())};
}

RValue IRGenerator::visitInt(const IntExpr &expr) { return {builder.getInt32(expr.value)}; }

RValue IRGenerator::visitString(const StringExpr &expr) { return emitStringConstant(expr.value); }

RValue IRGenerator::visitError(const ErrorExpr & /*expr*/) {
  llvm_unreachable("a type-checked AST contains no ErrorExpr");
}

} // namespace dtiger

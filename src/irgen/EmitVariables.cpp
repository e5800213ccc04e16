// Variables: in allocas, in frames, in environments and in boxes.
#include "IRGenerator.h"

namespace dtiger {

llvm::AllocaInst *IRGenerator::createAlloca(llvm::Type *type, const llvm::Twine &name) {
  // The alloca is in the entry block, so that a loop does not grow the stack and LLVM can promote
  // the variable to a register.
  llvm::BasicBlock &entryBlock = function.getEntryBlock();
  llvm::IRBuilder<> entryBuilder(&entryBlock, lastAlloca ? std::next(lastAlloca->getIterator())
                                                         : entryBlock.begin());
  return lastAlloca = entryBuilder.CreateAlloca(type, nullptr, name);
}

void IRGenerator::emitVariableStorage(const VarDecl &decl, const RValue &storedValue) {
  if (!state.frames.isInFrame(decl))
    localAllocas[&decl] =
        createAlloca(state.typeLowering.lowerType(state.closures.getStorageType(decl)),
                     decl.id.getText() + (isParameter(decl) ? ".addr" : ""));
  emitStore(emitStorageLValue(decl), storedValue);
}

void IRGenerator::generate_vardecl(const VarDecl &decl, const RValue &initialValue) {
  if (decl.type->isVoid())
    return;
  const RecordType *boxType = state.closures.getCapture(decl).boxType;
  emitVariableStorage(decl, boxType ? RValue{emitRecordAllocation(*boxType, initialValue)}
                                    : initialValue);
  if (debugInfo)
    debugInfo->declareVariable(decl, localAllocas.lookup(&decl));
}

llvm::Value *IRGenerator::emitMainFrame() {
  return builder.CreateLoad(builder.getPtrTy(), state.getMainFramePointer(), "frame.main");
}

LValue IRGenerator::emitStorageLValue(const VarDecl &decl) {
  const Type *type = &state.closures.getStorageType(decl);
  if (decl.owner == &functionDecl && !state.frames.isInFrame(decl))
    return {localAllocas.at(&decl), type};
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): every use of `decl` has captured it.
  const VariablePath path = *state.closures.findPath(functionDecl, decl);
  const FunctionDecl &owner = *path.frameOwner;
  llvm::Value *ownerFrame =
      path.isGlobal ? emitMainFrame() : frame_up(functionDecl.depth - owner.depth).first;
  if (&owner == decl.owner)
    return {builder.CreateStructGEP(state.frames.getFrameType(owner), ownerFrame,
                                    state.frames.getSlot(decl), decl.id.getText() + ".addr"),
            type, state.getAliasTag(&decl, decl.id.getText())};
  LValue environment = emitEnvironmentSlot(owner, ownerFrame);
  if (!path.environment) {
    environment.type = type;
    return environment;
  }
  return emitFieldLValue(*path.environment->type, emitLoad(environment, "environment").front(),
                         path.fieldIndex);
}

LValue IRGenerator::address_of(const VarDecl &decl) {
  if (debugInfo)
    debugInfo->declareCapture(decl);
  const LValue storage = emitStorageLValue(decl);
  const RecordType *boxType = state.closures.getCapture(decl).boxType;
  return boxType ? emitFieldLValue(*boxType, emitLoad(storage, boxType->id.getText()).front(), 0)
                 : storage;
}

LValue IRGenerator::emitVariableLValue(const VarExpr &expr) {
  if (!expr.self)
    return address_of(*expr.decl);
  llvm::Value *object = emitLoad(address_of(*expr.self), "self").front();
  if (debugInfo)
    debugInfo->declareAttribute(*expr.decl, *expr.self, localAllocas.lookup(expr.self));
  return emitMemberLValue(*expr.decl->declaringClass, object, *expr.decl);
}

RValue IRGenerator::visitVar(const VarExpr &expr) {
  if (expr.function)
    return emitFunctionValue(expr);
  if (expr.decl->type->isVoid())
    return {};
  return emitLoad(emitVariableLValue(expr), expr.name.getText());
}

} // namespace dtiger

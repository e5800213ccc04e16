// Construction, basic blocks and debug locations.
#include "IRGenerator.h"

namespace dtiger {

IRGenerator::IRGenerator(ModuleState &state, const FunctionDecl &functionDecl,
                         llvm::Function &function)
    : state(state), module(state.module), functionDecl(functionDecl), function(function),
      builder(state.context) {
  if (state.debugInfo)
    debugInfo =
        std::make_unique<FunctionDebugInfo>(*state.debugInfo, functionDecl, function, builder);
  emitBlock(createBlock("entry"));
}

llvm::BasicBlock *IRGenerator::createBlock(const llvm::Twine &name) {
  return llvm::BasicBlock::Create(state.context, name);
}

void IRGenerator::emitBlock(llvm::BasicBlock *block) {
  block->insertInto(&function);
  builder.SetInsertPoint(block);
}

// Not inlined, so that `saved` uses no stack in deep recursion without debug information.
[[gnu::noinline]] RValue IRGenerator::emitExprWithLocation(const Expr &expr) {
  if (!debugInfo)
    return visit(expr);
  const FunctionDebugInfo::ScopeState saved = debugInfo->enterExpr(expr);
  RValue value = visit(expr);
  debugInfo->leaveExpr(saved);
  return value;
}

void IRGenerator::setDebugLocation(SourceLoc loc) {
  if (debugInfo)
    debugInfo->setLocation(loc);
}

} // namespace dtiger

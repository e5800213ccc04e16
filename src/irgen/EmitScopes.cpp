// Clears a variable that holds a pointer when its scope ends. The collector treats every such
// variable in memory as a root for as long as its function is active.
#include "IRGenerator.h"

#include "dtiger/ast/FunctionWalk.h"

namespace dtiger {

bool IRGenerator::holdsPointer(const VarDecl &variable) const {
  const Type &type = state.closures.getStorageType(variable);
  return !type.isVoid() && !type.isInt();
}

void IRGenerator::beginFunctionScope() {
  if (!state.options.preciseRoots)
    return;
  forEachTailExpr(*functionDecl.body, [&](const Expr &expr) {
    if (const auto *let = llvm::dyn_cast<LetExpr>(&expr))
      tailScopes.insert(let);
  });
  // A recursive tail call may become a loop, which reuses the frame.
  if (state.options.forOptimizer && functionDecl.parent)
    for (const VarDecl *variable : state.closures.getFrameVariables(functionDecl))
      if (variable->role == VarDecl::Role::Variable && holdsPointer(*variable))
        emitClearVariable(*variable);
}

void IRGenerator::emitClearVariable(const VarDecl &variable) {
  // Otherwise it is local to an outlined region, which has returned.
  if (!state.frames.isInFrame(variable) && !localAllocas.contains(&variable))
    return;
  const llvm::DebugLoc location = builder.getCurrentDebugLocation();
  builder.SetCurrentDebugLocation({});
  emitStore(emitStorageLValue(variable), {llvm::ConstantPointerNull::get(builder.getPtrTy())});
  builder.SetCurrentDebugLocation(location);
}

RValue IRGenerator::visitLet(const LetExpr &expr) {
  const size_t outerCount = scopeVariables.size();
  if (state.options.preciseRoots && !tailScopes.contains(&expr)) {
    for (const Decl *decl : expr.decls) {
      if (const auto *variable = llvm::dyn_cast<VarDecl>(decl); variable && holdsPointer(*variable))
        scopeVariables.push_back({variable, false});
      for (const Environment *environment : state.closures.getEnvironmentsAt(*decl))
        scopeVariables.push_back({environment->variable, false});
    }
  }
  emitItems(expr.decls);
  RValue result = emitExpr(*expr.body);
  while (scopeVariables.size() > outerCount)
    emitClearVariable(*scopeVariables.pop_back_val().decl);
  return result;
}

llvm::BasicBlock *IRGenerator::createLoopExit(const Expr &loop, const llvm::Twine &name) {
  return (loopExits[&loop] = {createBlock(name), scopeVariables.size(), {}}).block;
}

// The exit block clears the variables for every `break` of a loop, which keeps code size linear.
void IRGenerator::emitLoopExit(const Expr &loop) {
  const LoopExit &exit = loopExits.at(&loop);
  emitBlock(exit.block);
  for (const VarDecl *variable : exit.variablesToClear)
    emitClearVariable(*variable);
}

RValue IRGenerator::visitBreak(const BreakExpr &expr) {
  LoopExit &exit = loopExits[expr.loop];
  for (ScopeVariable &variable :
       llvm::reverse(llvm::drop_begin(scopeVariables, exit.outerVariableCount))) {
    if (std::exchange(variable.isClearedAtLoopExit, true))
      break;
    exit.variablesToClear.push_back(variable.decl);
  }
  builder.CreateBr(exit.block);
  emitBlock(createBlock("break.unreachable"));
  return {};
}

} // namespace dtiger

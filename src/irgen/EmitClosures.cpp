// Function values and environments. A function value has two components: the first argument of the
// function, which is a static link or an environment, and the function's code.
#include "IRGenerator.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace dtiger {

llvm::Value *IRGenerator::emitEnvironment(const Environment &environment) {
  const auto emitCapture = [&](const VarDecl *variable) {
    return emitLoad(emitStorageLValue(*variable), variable->id.getText());
  };
  if (!environment.type)
    return emitCapture(environment.captures.front()).front();
  return emitRecordAllocation(*environment.type,
                              llvm::map_to_vector(environment.captures, emitCapture));
}

void IRGenerator::emitEnvironmentsAt(const Decl &decl) {
  for (const Environment *environment : state.closures.getEnvironmentsAt(decl)) {
    setDebugLocation(environment->variable->range.begin);
    emitVariableStorage(*environment->variable, {emitEnvironment(*environment)});
  }
}

llvm::Value *IRGenerator::emitLinkArgument(const FunctionDecl &callee) {
  if (!state.closures.isEscaping(callee))
    return frame_up(functionDecl.depth - callee.parent->depth).first;
  const Environment *environment = state.closures.getEnvironment(callee);
  if (!environment)
    return llvm::ConstantPointerNull::get(builder.getPtrTy());
  if (callee.role == FunctionDecl::Role::Anonymous)
    return emitEnvironment(*environment);
  const VarDecl &variable = *environment->variable;
  return emitLoad(emitStorageLValue(variable), variable.id.getText()).front();
}

RValue IRGenerator::emitFunctionValue(const Expr &expr) {
  const FunctionDecl &target = *state.closures.flow.getFunction(expr);
  if (!state.options.forOptimizer)
    return {emitLinkArgument(target),
            llvm::ConstantExpr::getPtrToInt(state.getFunction(target), builder.getInt64Ty())};
  // The optimiser replaces a static link to the main frame with poison, which must not be a root.
  const bool isTopLevel = target.depth == 1 && !state.closures.isEscaping(target);
  return {isTopLevel ? emitMainFrame() : emitLinkArgument(target),
          builder.getInt64(state.closures.flow.getIndexInTargetSet(target))};
}

RValue IRGenerator::visitFunction(const FunctionExpr &expr) {
  if (debugInfo)
    debugInfo->declareFunction(*expr.decl);
  return emitFunctionValue(expr);
}

} // namespace dtiger

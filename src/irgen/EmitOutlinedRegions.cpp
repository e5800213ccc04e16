// Emits each region of the OutliningPlan as a separate function, and each
// call to it. Every expression and every list of items is emitted from here, since any may be a
// region.
#include "IRGenerator.h"

namespace dtiger {

void IRGenerator::emitRegion(const CodeUnit::Region &region) {
  frame = function.getArg(0);
  frame->setName("frame");
  setDebugLocation(functionDecl.range.begin);
  RValue result;
  if (const auto *expr = std::get_if<const Expr *>(&region))
    result = emitExprWithLocation(**expr);
  else if (const auto *exprs = std::get_if<llvm::ArrayRef<Expr *>>(&region))
    for (const Expr *item : *exprs)
      result = emitItem(*item);
  else
    for (const Decl *item : std::get<llvm::ArrayRef<Decl *>>(region))
      emitItem(*item);
  emitEpilogue(result);
}

RValue IRGenerator::emitRegionCall(const CodeUnit &unit) {
  return emitCallResult(*createCall(state.getFunction(unit), frame), unit.getResultType(),
                        "outlined");
}

RValue IRGenerator::emitExpr(const Expr &expr) {
  if (const CodeUnit *unit = state.outliningPlan.findRegion(&expr))
    return emitRegionCall(*unit);
  return debugInfo ? emitExprWithLocation(expr) : visit(expr);
}

template <typename Node> RValue IRGenerator::emitItems(llvm::ArrayRef<Node *> items) {
  RValue lastValue;
  while (!items.empty()) {
    const CodeUnit *unit = state.outliningPlan.findRegion(static_cast<const void *>(items.data()));
    lastValue = unit ? emitRegionCall(*unit) : emitItem(*items.front());
    items = items.drop_front(unit ? std::get<llvm::ArrayRef<Node *>>(unit->region).size() : 1);
  }
  return lastValue;
}
template RValue IRGenerator::emitItems(llvm::ArrayRef<Decl *>);
template RValue IRGenerator::emitItems(llvm::ArrayRef<Expr *>);

} // namespace dtiger

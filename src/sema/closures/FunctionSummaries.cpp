#include "FunctionSummaries.h"

#include "dtiger/ast/Walk.h"

namespace dtiger {

using llvm::dyn_cast;

FunctionSummaries::FunctionSummaries(const ClosureConversion &conversion) : flow(conversion.flow) {
  for (const FunctionDecl *function : conversion.getFunctions()) {
    FunctionSummary summary;
    if (function->self)
      summary.variables.push_back(function->self);
    llvm::append_range(summary.variables, function->params);
    addExpr(*function->body, nullptr, summary);
    addMemberReferences(*function, summary);
    summaries[function] = std::move(summary);
    if (function->parent)
      summaries[function->parent].children.push_back(function);
  }
}

void FunctionSummaries::addExpr(const Expr &expr, const Expr *loop, FunctionSummary &summary) {
  const Decl *target = flow.getFunction(expr);
  if (const auto *use = dyn_cast<VarExpr>(&expr); use && use->decl && !use->type->isVoid())
    target = use->self ? use->self : use->decl;
  else if (const auto *call = dyn_cast<CallExpr>(&expr);
           call && !call->target && !call->callee->isPrimitive())
    target = call->callee;
  else if (llvm::isa<NewExpr>(expr))
    target = llvm::cast<ClassType>(expr.type)->constructor;
  if (target)
    summary.references.push_back({target, expr.range.begin});

  if (llvm::isa<WhileExpr, ForExpr>(expr))
    loop = &expr;
  const Decl *groupStart = nullptr;
  forEachChild(
      expr, [&](const Expr &child) { addExpr(child, loop, summary); },
      [&](const Decl &decl) {
        if (const auto *variable = dyn_cast<VarDecl>(&decl)) {
          summary.variables.push_back(variable);
          positions[variable] = {loop};
          if (variable->init)
            addExpr(*variable->init, loop, summary);
          return;
        }
        if (!groupStart || !decl.continuesGroup)
          groupStart = &decl;
        forEachDeclaredFunction(
            decl, [&](const FunctionDecl &function) { positions[&function] = {loop, groupStart}; });
      });
}

void FunctionSummaries::addMemberReferences(const FunctionDecl &function,
                                            FunctionSummary &summary) const {
  if (function.role != FunctionDecl::Role::Constructor)
    return;
  for (const ClassType *type : getInheritanceChain(*function.declaringClass)) {
    for (const VarDecl *attribute : type->attributes)
      if (!hasLiteralInitializer(*attribute))
        summary.references.push_back({attribute->initializer, function.range.begin});
    // The new object stores the one environment of the methods.
    if (!type->methods.empty())
      summary.references.push_back({type->methods.front(), function.range.begin});
  }
}

} // namespace dtiger

// Traversals of one function's body that do not enter the functions nested in it.
#pragma once

#include "dtiger/ast/Walk.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace dtiger {

/// Calls `visitExpr` and `visitDecl` on `expr` and on every node in it, in pre-order.
inline void forEachNodeInFunction(const Expr &expr,
                                  llvm::function_ref<void(const Expr &)> visitExpr,
                                  llvm::function_ref<void(const Decl &)> visitDecl) {
  visitExpr(expr);
  forEachChild(
      expr, [&](const Expr &child) { forEachNodeInFunction(child, visitExpr, visitDecl); },
      [&](const Decl &decl) {
        visitDecl(decl);
        if (const auto *variable = llvm::dyn_cast<VarDecl>(&decl); variable && variable->init)
          forEachNodeInFunction(*variable->init, visitExpr, visitDecl);
      });
}

/// Calls `visit` on `expr` and on every expression in tail position in it.
inline void forEachTailExpr(const Expr &expr, llvm::function_ref<void(const Expr &)> visit) {
  for (llvm::SmallVector<const Expr *> worklist{&expr}; !worklist.empty();) {
    const Expr *tail = worklist.pop_back_val();
    visit(*tail);
    if (const auto *let = llvm::dyn_cast<LetExpr>(tail)) {
      worklist.push_back(let->body);
    } else if (const auto *sequence = llvm::dyn_cast<SeqExpr>(tail);
               sequence && !sequence->exprs.empty()) {
      worklist.push_back(sequence->exprs.back());
    } else if (const auto *conditional = llvm::dyn_cast<IfExpr>(tail)) {
      worklist.push_back(conditional->thenExpr);
      if (conditional->elseExpr)
        worklist.push_back(conditional->elseExpr);
    }
  }
}

} // namespace dtiger

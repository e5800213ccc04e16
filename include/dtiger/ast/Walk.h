// Iterates over the children of a node of any kind, for passes that treat most nodes uniformly.
#pragma once

#include "dtiger/ast/Expr.h"

namespace dtiger {

/// The initializer of a variable or the body of a function; null if `decl` has neither.
inline Expr *getBodyOrInitializer(const Decl &decl) {
  if (const auto *variable = llvm::dyn_cast<VarDecl>(&decl))
    return variable->init;
  const auto *function = llvm::dyn_cast<FunctionDecl>(&decl);
  return function ? function->body : nullptr;
}

/// Calls `callback(FunctionDecl &)` on the functions that `decl` declares: a function or primitive
/// itself, or a class's initializers and methods in source order and then its constructor.
template <class Callback> void forEachDeclaredFunction(const Decl &decl, Callback callback) {
  if (const auto *function = llvm::dyn_cast<FunctionDecl>(&decl)) {
    callback(const_cast<FunctionDecl &>(*function));
  } else if (const auto *type = llvm::dyn_cast<TypeDecl>(&decl); type && type->constructor) {
    for (Decl *member : type->members) {
      auto *attribute = llvm::dyn_cast<VarDecl>(member);
      callback(attribute ? *attribute->initializer : *llvm::cast<FunctionDecl>(member));
    }
    callback(*type->constructor);
  }
}

/// Calls `visitExpr(Expr &)` and `visitDecl(Decl &)` on the direct children of `expr`, in source
/// order.
template <class ExprCallback, class DeclCallback>
void forEachChild(const Expr &expr, ExprCallback visitExpr, DeclCallback visitDecl) {
  using llvm::cast;
  auto visitChildren = [&](llvm::ArrayRef<Expr *> children) {
    for (Expr *child : children)
      if (child)
        visitExpr(*child);
  };
  switch (expr.kind) {
  case ExprKind::Error:
  case ExprKind::Nil:
  case ExprKind::Int:
  case ExprKind::String:
  case ExprKind::Var:
  case ExprKind::New:
  case ExprKind::Break: return;
  case ExprKind::Field: return visitChildren(cast<FieldExpr>(expr).record);
  case ExprKind::Index:
    return visitChildren({cast<IndexExpr>(expr).array, cast<IndexExpr>(expr).index});
  case ExprKind::Call:
    visitChildren(cast<CallExpr>(expr).target);
    return visitChildren(cast<CallExpr>(expr).args);
  case ExprKind::Function: return visitDecl(*cast<FunctionExpr>(expr).decl);
  case ExprKind::Negate: return visitChildren(cast<NegateExpr>(expr).operand);
  case ExprKind::Binary:
    return visitChildren({cast<BinaryExpr>(expr).left, cast<BinaryExpr>(expr).right});
  case ExprKind::Array:
    return visitChildren({cast<ArrayExpr>(expr).size, cast<ArrayExpr>(expr).init});
  case ExprKind::Assign:
    return visitChildren({cast<AssignExpr>(expr).target, cast<AssignExpr>(expr).value});
  case ExprKind::Seq: return visitChildren(cast<SeqExpr>(expr).exprs);
  case ExprKind::While:
    return visitChildren({cast<WhileExpr>(expr).condition, cast<WhileExpr>(expr).body});
  case ExprKind::Record:
    for (const FieldInit &field : cast<RecordExpr>(expr).fields)
      visitExpr(*field.value);
    return;
  case ExprKind::If: {
    const auto &ifExpr = cast<IfExpr>(expr);
    return visitChildren({ifExpr.condition, ifExpr.thenExpr, ifExpr.elseExpr});
  }
  case ExprKind::For: {
    const auto &loop = cast<ForExpr>(expr);
    visitDecl(*loop.var);
    return visitChildren({loop.low, loop.high, loop.body});
  }
  case ExprKind::Let:
    for (Decl *decl : cast<LetExpr>(expr).decls)
      visitDecl(*decl);
    return visitExpr(*cast<LetExpr>(expr).body);
  }
}

} // namespace dtiger

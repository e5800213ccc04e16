// The base class of every pass over expressions. All visit methods are pure virtual, so that a new
// node kind is a compile error in each pass that does not handle it.
#pragma once

#include "dtiger/ast/Expr.h"

#include <type_traits>
#include <utility>

namespace dtiger {

template <class Result, template <class> class Qualified> class BasicVisitor {
public:
  virtual ~BasicVisitor() = default;

  Result visit(Qualified<Expr> &expr) {
    switch (expr.kind) {
#define EXPR(name)                                                                                 \
  case ExprKind::name: return visit##name(llvm::cast<name##Expr>(expr));
#include "dtiger/ast/Expr.def"
    }
    std::unreachable();
  }

private:
#define EXPR(name) virtual Result visit##name(Qualified<name##Expr> &expr) = 0;
#include "dtiger/ast/Expr.def"
};

/// For passes that annotate the AST: `Result visitIf(IfExpr &)`, ...
template <class Result = void> using Visitor = BasicVisitor<Result, std::type_identity_t>;
/// For passes that only read the AST: `Result visitIf(const IfExpr &)`, ...
template <class Result = void> using ConstVisitor = BasicVisitor<Result, std::add_const_t>;

} // namespace dtiger

// The AST as a flat list of labelled nodes, which --dump-ast=dot and the explorer both draw.
#pragma once

#include "dtiger/ast/Expr.h"

#include <string>
#include <vector>

namespace dtiger {

enum class NodeCategory : uint8_t { Declaration, ControlFlow, Leaf, Operation };

struct OutlineNode {
  SourceRange getRange() const { return decl ? decl->range : expr->range; }

  const Expr *expr;             ///< Null for a declaration.
  const Decl *decl;             ///< Null for an expression.
  const FunctionDecl *function; ///< The innermost function that is or contains the node.
  int parent;                   ///< An index into the list; -1 for the root.
  llvm::StringRef role;         ///< In the parent, where the order alone is ambiguous.
  std::string label;
  NodeCategory category;
};

/// Returns `root` and its descendants in pre-order, without parentheses.
std::vector<OutlineNode> outlineAST(const FunctionDecl &root);

} // namespace dtiger

// What each function declares and refers to, including the references that the source leaves
// implicit: from `new` to a constructor, and from a constructor to initializers and methods.
#pragma once

#include "dtiger/sema/ClosureConversion.h"

namespace dtiger {

struct Reference {
  const Decl *target; ///< A variable that is not void, or a function that has a body.
  SourceLoc loc;
};

struct FunctionSummary {
  llvm::SmallVector<Reference, 0> references;
  llvm::SmallVector<const FunctionDecl *, 0> children;
  llvm::SmallVector<const VarDecl *, 0> variables; ///< In source order, starting with `self`.
};

/// The position of a declaration in the body of the function that contains it.
struct DeclPosition {
  const Expr *loop = nullptr;       ///< The innermost loop around it, or null.
  const Decl *groupStart = nullptr; ///< For a function, the first declaration of its group.
};

class FunctionSummaries {
public:
  explicit FunctionSummaries(const ClosureConversion &conversion);

  const FunctionSummary &getSummary(const FunctionDecl &function) const {
    return summaries.at(&function);
  }
  DeclPosition getPosition(const Decl &decl) const { return positions.lookup(&decl); }

private:
  void addExpr(const Expr &expr, const Expr *loop, FunctionSummary &summary);
  void addMemberReferences(const FunctionDecl &function, FunctionSummary &summary) const;

  const FunctionValueFlow &flow;
  llvm::DenseMap<const FunctionDecl *, FunctionSummary> summaries;
  llvm::DenseMap<const Decl *, DeclPosition> positions;
};

/// Returns the function that declares `decl`, a variable or a function.
inline const FunctionDecl &getDeclaringFunction(const Decl &decl) {
  const auto *variable = llvm::dyn_cast<VarDecl>(&decl);
  return variable ? *variable->owner : *llvm::cast<FunctionDecl>(decl).parent;
}

/// Returns whether `decl`, which is in scope in `function`, is declared outside it.
inline bool isDeclaredOutside(const Decl &decl, const FunctionDecl &function) {
  return getDeclaringFunction(decl).depth < function.depth;
}

} // namespace dtiger

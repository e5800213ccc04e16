// Whole-program control-flow analysis: the functions that each call of a function value can reach.
//
// It is based on unification, as Steensgaard's points-to analysis is, and takes almost linear time.
// The functions are partitioned into target sets, so an index into its set identifies a function.
#pragma once

#include "dtiger/ast/Program.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <deque>

namespace dtiger {

class FunctionValueFlow {
public:
  explicit FunctionValueFlow(const Program &program);

  /// The function that `expr` denotes if it is a function's name or an anonymous function, else
  /// null. For a primitive or a built-in function, it is one of `getWrappers`.
  const FunctionDecl *getFunction(const Expr &expr) const { return functionsByExpr.lookup(&expr); }
  /// For each use of a primitive as a value, a top-level function that only calls that primitive.
  llvm::ArrayRef<const FunctionDecl *> getWrappers() const { return wrappers; }
  /// The target set of `call`, a call of a function value. It is empty if no function flows there.
  llvm::ArrayRef<const FunctionDecl *> getTargets(const CallExpr &call) const {
    return targetsByCall.lookup(&call);
  }
  /// The target set that contains `function`. It is empty if `function` is not used as a value.
  llvm::ArrayRef<const FunctionDecl *> getTargetSet(const FunctionDecl &function) const {
    const auto *targets = members.lookup(&function).first;
    return targets ? *targets : llvm::ArrayRef<const FunctionDecl *>();
  }
  unsigned getIndexInTargetSet(const FunctionDecl &function) const {
    return members.at(&function).second;
  }

private:
  using TargetSet = llvm::SmallVector<const FunctionDecl *, 2>;

  const FunctionDecl &createWrapper(const VarExpr &use, FunctionDecl &main);

  Arena arena;
  llvm::SmallVector<const FunctionDecl *, 0> wrappers;
  llvm::DenseMap<const Expr *, const FunctionDecl *> functionsByExpr;
  std::deque<TargetSet> targetSets;
  llvm::DenseMap<const FunctionDecl *, std::pair<const TargetSet *, unsigned>> members;
  llvm::DenseMap<const CallExpr *, llvm::ArrayRef<const FunctionDecl *>> targetsByCall;
};

} // namespace dtiger

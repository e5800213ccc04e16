// Whole-program class hierarchy analysis: the instantiated classes, their virtual method tables,
// and the methods that each method call can reach.
#pragma once

#include "dtiger/ast/Program.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace dtiger {

class ClassHierarchy {
public:
  explicit ClassHierarchy(const Program &program);

  bool isInstantiated(const ClassType &type) const { return vtables.contains(&type); }
  /// The classes that occur in a `new`, in pre-order, so a class and its descendants are adjacent.
  /// A class's index in this list is its class ID.
  llvm::ArrayRef<const ClassType *> getInstantiatedClasses() const { return instantiatedClasses; }
  /// The half-open range of the IDs of `type` and its descendants. If `type` is instantiated, the
  /// first ID is its own.
  std::pair<unsigned, unsigned> getClassIDRange(const ClassType &type) const {
    return classIDRanges.lookup(&type);
  }
  /// The method in each slot, for an instantiated `type`.
  llvm::ArrayRef<const FunctionDecl *> getVTable(const ClassType &type) const {
    return vtables.at(&type);
  }
  unsigned getVTableSlot(const FunctionDecl &method) const { return methods.at(&method).slot; }
  /// The method that `method` overrides, directly or not, and that overrides none; or `method`.
  const FunctionDecl &getRootMethod(const FunctionDecl &method) const {
    return *methods.at(&method).root;
  }

private:
  struct MethodInfo {
    unsigned slot;
    const FunctionDecl *root;
  };

  void assignClassIDs(const Program &program);

  llvm::SmallVector<const ClassType *, 0> instantiatedClasses;
  llvm::DenseMap<const ClassType *, std::pair<unsigned, unsigned>> classIDRanges;
  llvm::DenseMap<const ClassType *, llvm::SmallVector<const FunctionDecl *, 0>> vtables;
  llvm::DenseMap<const FunctionDecl *, MethodInfo> methods;
};

/// Returns `type` and its ancestors, the root class first.
llvm::SmallVector<const ClassType *> getInheritanceChain(const ClassType &type);

/// Returns whether constructors evaluate the initializer of `attribute` inline, without a call.
inline bool hasLiteralInitializer(const VarDecl &attribute) {
  return llvm::isa<IntExpr, StringExpr, NilExpr>(attribute.init);
}

} // namespace dtiger

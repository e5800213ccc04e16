#include "dtiger/sema/ClassHierarchy.h"

#include "dtiger/ast/FunctionWalk.h"

#include "llvm/ADT/STLExtras.h"

namespace dtiger {

llvm::SmallVector<const ClassType *> getInheritanceChain(const ClassType &type) {
  llvm::SmallVector<const ClassType *> chain;
  for (const ClassType *ancestor = &type; ancestor; ancestor = ancestor->superclass)
    chain.push_back(ancestor);
  std::ranges::reverse(chain);
  return chain;
}

ClassHierarchy::ClassHierarchy(const Program &program) {
  if (program.classes.empty())
    return;
  llvm::DenseMap<const ClassType *, unsigned> slotCounts;
  for (const ClassType *type : program.classes) {
    unsigned slotCount = slotCounts.lookup(type->superclass);
    for (const FunctionDecl *method : type->methods)
      methods.insert({method, method->overriddenMethod ? methods.at(method->overriddenMethod)
                                                       : MethodInfo{slotCount++, method}});
    slotCounts[type] = slotCount;
  }

  for (const FunctionDecl *function : program.functions)
    if (function->body)
      forEachNodeInFunction(
          *function->body,
          [&](const Expr &expr) {
            if (llvm::isa<NewExpr>(expr))
              vtables.try_emplace(llvm::cast<ClassType>(expr.type));
          },
          [](const Decl &) {});
  for (auto &[type, vtable] : vtables) {
    vtable.resize(slotCounts.at(type));
    for (const ClassType *ancestor : getInheritanceChain(*type))
      for (const FunctionDecl *method : ancestor->methods)
        vtable[getVTableSlot(*method)] = method;
  }
  assignClassIDs(program);
}

// Counts the instantiated classes of each subtree, and then divides each range among the
// subclasses.
void ClassHierarchy::assignClassIDs(const Program &program) {
  llvm::DenseMap<const ClassType *, unsigned> subtreeSizes;
  for (const ClassType *type : llvm::reverse(program.classes)) {
    const unsigned size = subtreeSizes[type] += isInstantiated(*type);
    subtreeSizes[type->superclass] += size;
  }
  instantiatedClasses.resize(vtables.size());
  llvm::DenseMap<const ClassType *, unsigned> nextIDs;
  for (const ClassType *type : program.classes) {
    const unsigned firstID = nextIDs[type->superclass];
    const unsigned endID = nextIDs[type->superclass] += subtreeSizes.at(type);
    classIDRanges[type] = {firstID, endID};
    nextIDs[type] = firstID + isInstantiated(*type);
    if (isInstantiated(*type))
      instantiatedClasses[firstID] = type;
  }
}

} // namespace dtiger

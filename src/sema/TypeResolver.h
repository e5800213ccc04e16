// Creates the types of type declarations, for the binder: the scope of a method depends on the
// ancestors of its class, and the sharing of an import on the equality of types. It reports
// nothing; the type checker diagnoses cycles and invalid superclasses.
#pragma once

#include "ArrowTypeTable.h"

#include "dtiger/ast/Program.h"

namespace dtiger {

class TypeResolver {
public:
  TypeResolver(Program &program, const ClassType &objectClass)
      : program(program), objectClass(objectClass), arrowTypes(program.arena) {}

  /// Sets the `type` of each declaration of `group`, whose type names must be bound, and appends
  /// its classes to `Program::classes`.
  void resolveGroup(llvm::ArrayRef<Decl *> group);
  /// Returns the function type of `function`, whose signature must be bound.
  const Type *resolveSignature(const FunctionDecl &function);

private:
  ClassType *createClassType(const TypeDecl &decl);
  void resolveArrows(llvm::ArrayRef<Decl *> group);
  void resolveSuperclasses(llvm::ArrayRef<std::pair<TypeDecl *, ClassType *>> classes);

  Program &program;
  const ClassType &objectClass;
  ArrowTypeTable arrowTypes;
};

} // namespace dtiger

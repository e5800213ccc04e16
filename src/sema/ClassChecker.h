// Checks superclasses and member declarations, and resolves the members that expressions use.
#pragma once

#include "MemberTable.h"

#include "dtiger/ast/Program.h"
#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/TypoCorrection.h"

namespace dtiger {

class ClassChecker {
public:
  ClassChecker(const Program &program, Diagnostics &diagnostics);

  /// Checks the superclasses of the `classes` of one group, and the names and signatures of their
  /// members. `requireDeclaredMember` then rejects each member until `declareMember`.
  void checkClasses(llvm::ArrayRef<const TypeDecl *> classes);
  void declareMember(const Decl &member) { pendingMembers.erase(&member); }

  VarDecl *findAttribute(const ClassType &type, Symbol name) const {
    return members.findAttribute(type, name.getIndex());
  }
  FunctionDecl *findMethod(const ClassType &type, Symbol name) const {
    return members.findMethod(type, name.getIndex());
  }
  /// Returns whether `member` may be used yet; if not, reports the use at `range`.
  bool requireDeclaredMember(const Decl &member, SourceRange range);
  /// Reports that `type` has no attribute `id`, and no such method either if `isCalled`.
  void reportUnknownMember(const ClassType &type, Identifier id, bool isCalled);
  /// Marks each override of a called method as used.
  void propagateMethodUses() const;

private:
  void checkSuperclass(const TypeDecl &decl);
  void checkMemberNames(const TypeDecl &decl);
  void checkOverride(const FunctionDecl &method, const FunctionDecl &overriddenMethod);
  std::pair<const ClassType *, const Decl *> findSubclassMember(const ClassType &type, Symbol name,
                                                                bool isCalled);

  const Program &program;
  Diagnostics &diagnostics;
  MemberTable members;
  /// The members that are declared later than the expression being checked.
  llvm::DenseSet<const Decl *> pendingMembers;
  /// For each method, the first to be declared among it and the methods that it overrides.
  llvm::DenseMap<const Decl *, const FunctionDecl *> firstDeclarations;
  TypoCorrectionLimit typoCorrectionLimit;
};

} // namespace dtiger

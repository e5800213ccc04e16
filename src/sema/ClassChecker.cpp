// The binder has linked the classes and replaced each invalid superclass by `Object`. This file
// reports those superclasses, compares members with the inherited ones, and tracks which members
// are declared before the expression being checked.
#include "ClassChecker.h"

#include "TypeMismatch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dtiger {
namespace {

const char *getMemberKindName(const Decl &member) {
  return llvm::isa<VarDecl>(member) ? "attribute" : "method";
}

} // namespace

ClassChecker::ClassChecker(const Program &program, Diagnostics &diagnostics)
    : program(program), diagnostics(diagnostics) {
  for (const ClassType *type : program.classes)
    members.addClass(*type);
}

void ClassChecker::checkClasses(llvm::ArrayRef<const TypeDecl *> classes) {
  llvm::SmallVector<const ClassType *> types;
  for (const TypeDecl *decl : classes) {
    checkSuperclass(*decl);
    checkMemberNames(*decl);
    pendingMembers.insert_range(decl->members);
    types.push_back(decl->constructor->declaringClass);
  }
  const llvm::DenseSet<const ClassType *> groupTypes(llvm::from_range, types);
  std::ranges::sort(types, {}, &ClassType::depth);
  for (const ClassType *type : types) {
    for (FunctionDecl *method : type->methods) {
      method->overriddenMethod = findMethod(*type->superclass, method->id.name);
      if (method->overriddenMethod)
        checkOverride(*method, *method->overriddenMethod);
      // A pending method of an enclosing group is declared after this whole group.
      const FunctionDecl *first = firstDeclarations.lookup(method->overriddenMethod);
      bool isInheritedFirst = first && (groupTypes.contains(first->declaringClass)
                                            ? first->range.begin < method->range.begin
                                            : !pendingMembers.contains(first));
      firstDeclarations[method] = isInheritedFirst ? first : method;
    }
  }
}

void ClassChecker::checkSuperclass(const TypeDecl &decl) {
  const TypeName &name = *decl.target;
  const Type *superclass = getNamedType(name);
  if (decl.isInvalid || superclass->isError() ||
      (llvm::isa<ClassType>(superclass) && !decl.cyclePredecessor))
    return;
  const bool isImplicit = name.range.begin == name.range.end;
  const SourceRange range = isImplicit ? decl.id.range : name.range;
  Diagnostic &error =
      decl.cyclePredecessor
          ? diagnostics.report(DiagID::InheritanceCycle, range, decl.id.name)
          : diagnostics.report(DiagID::SuperclassNotAClass, range, decl.id.name, name.name);
  if (isImplicit)
    error.addNote(DiagID::ImplicitSuperclass, name.decl->id.range);
  else if (decl.cyclePredecessor && decl.cyclePredecessor != &decl)
    error.addNote(DiagID::AliasStep, decl.cyclePredecessor->target->range, decl.id.name);
  else if (!decl.cyclePredecessor && name.decl->range.begin.isValid())
    error.addNote(DiagID::DeclaredHere, name.decl->id.range, name.name);
}

void ClassChecker::checkMemberNames(const TypeDecl &decl) {
  const ClassType &superclass = *decl.constructor->declaringClass->superclass;
  llvm::SmallDenseMap<std::pair<DeclKind, uint32_t>, SourceRange> firstRanges;
  for (const Decl *member : decl.members) {
    if (member->isInvalid || decl.isInvalid)
      continue;
    const Identifier &id = member->id;
    auto [firstRange, isNew] =
        firstRanges.try_emplace({member->kind, id.name.getIndex()}, id.range);
    if (!isNew) {
      diagnostics
          .report(DiagID::DuplicateMember, id.range, getMemberKindName(*member), id.name,
                  decl.id.name)
          .addNote(DiagID::FirstOccurrence, firstRange->second, id.name);
    } else if (const VarDecl *inherited = findAttribute(superclass, id.name);
               inherited && llvm::isa<VarDecl>(member)) {
      diagnostics
          .report(DiagID::RedeclaredAttribute, id.range, id.name, decl.id.name,
                  inherited->declaringClass->id.name)
          .addNote(DiagID::DeclaredHere, inherited->id.range, id.name);
    }
  }
}

/// Reports the first difference between the two signatures.
void ClassChecker::checkOverride(const FunctionDecl &method, const FunctionDecl &overriddenMethod) {
  if (method.type == overriddenMethod.type || getFunctionValueType(method)->isError() ||
      getFunctionValueType(overriddenMethod)->isError())
    return;
  auto [param, overriddenParam] = std::ranges::mismatch(method.params, overriddenMethod.params, {},
                                                        &VarDecl::type, &VarDecl::type);
  const size_t expectedCount = overriddenMethod.params.size();
  Diagnostic *error = nullptr;
  if (method.params.size() != expectedCount)
    error = &diagnostics.report(DiagID::OverrideParameterCount, method.id.range, method.id.name,
                                expectedCount, expectedCount == 1 ? "" : "s", method.params.size());
  else if (param != method.params.end())
    error = &reportTypeConflict(diagnostics, DiagID::OverrideParameterType,
                                (*param)->typeName->range, (*overriddenParam)->type, (*param)->type,
                                (*param)->id.name, method.id.name);
  else
    error =
        &reportTypeConflict(diagnostics, DiagID::OverrideResultType,
                            method.resultTypeName ? method.resultTypeName->range : method.id.range,
                            overriddenMethod.resultType, method.resultType, method.id.name);
  error->addNote(DiagID::OverriddenMethod, overriddenMethod.id.range,
                 overriddenMethod.declaringClass->id.name, method.id.name,
                 formatType(overriddenMethod.type));
}

bool ClassChecker::requireDeclaredMember(const Decl &member, SourceRange range) {
  const Decl *firstDeclaration = firstDeclarations.lookup(&member);
  if (!firstDeclaration)
    firstDeclaration = &member;
  if (!pendingMembers.contains(firstDeclaration))
    return true;
  diagnostics
      .report(DiagID::MemberBeforeDeclaration, range, getMemberKindName(member), member.id.name)
      .addNote(DiagID::DeclaredLater, firstDeclaration->id.range, member.id.name);
  return false;
}

void ClassChecker::reportUnknownMember(const ClassType &type, Identifier id, bool isCalled) {
  // The lexer has reported a non-ASCII name, and error recovery may have dropped a member.
  if (!llvm::isASCII(id.getText()) || type.hasInvalidAncestor ||
      program.recoveryInfo.hasMissingDeclarations ||
      program.recoveryInfo.invalidSymbols.contains(id.name.getIndex()))
    return;
  if (const FunctionDecl *method = findMethod(type, id.name)) {
    diagnostics.report(DiagID::MethodAsValue, id.range, id.name)
        .addNote(DiagID::DeclaredHere, method->id.range, id.name);
    return;
  }
  TypoCorrector<const Decl *> corrector(id.getText());
  for (const ClassType *ancestor = &type;
       ancestor && typoCorrectionLimit.tryAddCandidates(ancestor->attributes.size() +
                                                        ancestor->methods.size() + 1);
       ancestor = ancestor->superclass) {
    if (isCalled)
      for (const FunctionDecl *method : ancestor->methods)
        corrector.addCandidate(method->id.getText(), method);
    for (const VarDecl *attribute : ancestor->attributes)
      if (!isCalled || attribute->type->isFunction())
        corrector.addCandidate(attribute->id.getText(), attribute);
  }
  Diagnostic &error = diagnostics.report(DiagID::UnknownMember, id.range, type.id.name,
                                         isCalled ? "method" : "attribute", id.name);
  if (auto [subclass, member] = findSubclassMember(type, id.name, isCalled); member)
    error.addNote(DiagID::MemberOfSubclass, member->id.range, subclass->id.name, id.name,
                  type.id.name);
  else if (const Decl *correction = corrector.getBestCandidate())
    error.addNote(DiagID::DidYouMean, correction->id.range, correction->id.name)
        .addReplacement(id.range, correction->id.getText());
  else if (type.id.range.begin.isValid())
    error.addNote(DiagID::DeclaredHere, type.id.range, type.id.name);
}

/// Returns the first subclass of `type` that has a method (if `isCalled`) or an attribute `name`,
/// and that member; otherwise null pointers.
std::pair<const ClassType *, const Decl *>
ClassChecker::findSubclassMember(const ClassType &type, Symbol name, bool isCalled) {
  if (typoCorrectionLimit.tryAddCandidates(program.classes.size()))
    for (const ClassType *subclass : program.classes)
      if (const Decl *member = isCalled ? static_cast<const Decl *>(findMethod(*subclass, name))
                                        : findAttribute(*subclass, name);
          member && subclass->isSubclassOf(type))
        return {subclass, member};
  return {};
}

void ClassChecker::propagateMethodUses() const {
  for (const ClassType *type : program.classes)
    for (FunctionDecl *method : type->methods)
      method->isUsed |= method->overriddenMethod && method->overriddenMethod->isUsed;
}

} // namespace dtiger

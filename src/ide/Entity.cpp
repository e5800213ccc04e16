// Classifies entities, and looks up the members of a type by name. The type checker's own tables no
// longer exist at this point, and it does not resolve the members in an expression with errors.
#include "dtiger/ide/Entity.h"

#include "llvm/ADT/DenseSet.h"

namespace dtiger::ide {

EntityKind getEntityKind(Entity entity) {
  if (const auto *variable = getDeclAs<VarDecl>(entity)) {
    if (variable->role == VarDecl::Role::Attribute)
      return EntityKind::Field;
    return variable->role == VarDecl::Role::Parameter ? EntityKind::Parameter
                                                      : EntityKind::Variable;
  }
  if (const auto *function = getDeclAs<FunctionDecl>(entity))
    return function->self ? EntityKind::Method : EntityKind::Function;
  if (const auto *type = getDeclAs<TypeDecl>(entity)) {
    if (llvm::isa_and_present<ClassType>(type->type))
      return EntityKind::Class;
    return llvm::isa_and_present<RecordType>(type->type) ? EntityKind::Record : EntityKind::Type;
  }
  return EntityKind::Field;
}

const Identifier &getIdentifier(Entity entity) {
  if (const auto *decl = getDeclAs<Decl>(entity))
    return decl->id;
  return llvm::cast<const RecordField *>(entity)->id;
}

const Type *getValueType(Entity entity) {
  if (const auto *field = llvm::dyn_cast_if_present<const RecordField *>(entity))
    return field->type;
  const auto *variable = getDeclAs<VarDecl>(entity);
  if (!variable)
    return &errorType;
  // A syntax error in a declaration gives it the error type, but leaves its members and its
  // annotation usable.
  if (variable->role == VarDecl::Role::Self)
    return variable->owner->declaringClass;
  if (variable->type->isError() && variable->typeName)
    return getNamedType(*variable->typeName);
  return variable->type;
}

Entity getCanonicalEntity(Entity entity) {
  const auto *function = getDeclAs<FunctionDecl>(entity);
  while (function && function->overriddenMethod)
    entity = function = function->overriddenMethod;
  return entity;
}

std::vector<Entity> getMembers(const Type *type) {
  std::vector<Entity> members;
  if (const auto *record = llvm::dyn_cast<RecordType>(type))
    for (const RecordField &field : record->fields)
      members.emplace_back(&field);
  llvm::DenseSet<uint32_t> methodSymbols;
  for (const auto *ancestor = llvm::dyn_cast<ClassType>(type); ancestor;
       ancestor = ancestor->superclass) {
    for (const Decl *attribute : ancestor->attributes)
      members.emplace_back(attribute);
    for (const Decl *method : ancestor->methods)
      if (methodSymbols.insert(method->id.name.getIndex()).second)
        members.emplace_back(method);
  }
  return members;
}

Entity findMember(const Type *type, llvm::StringRef name, bool isCalled) {
  Entity result;
  for (Entity member : getMembers(type)) {
    if (getIdentifier(member).getText() != name)
      continue;
    if ((getEntityKind(member) == EntityKind::Method) == isCalled)
      return member;
    result = member;
  }
  return result;
}

} // namespace dtiger::ide

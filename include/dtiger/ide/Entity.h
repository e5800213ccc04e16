// What a name in the source refers to: a declaration or a record field.
#pragma once

#include "dtiger/ast/Decl.h"

#include "llvm/ADT/PointerUnion.h"

#include <string>
#include <vector>

namespace dtiger::ide {

/// Null for a name that could not be resolved.
using Entity = llvm::PointerUnion<const Decl *, const RecordField *>;

enum class EntityKind : uint8_t {
  Variable,
  Parameter,
  Field, ///< Of a record, or an attribute of a class.
  Function,
  Method,
  Type,
  Record,
  Class,
};

/// Returns `entity` if it is a `DeclType`, and otherwise null.
template <class DeclType> const DeclType *getDeclAs(Entity entity) {
  return llvm::dyn_cast_if_present<DeclType>(llvm::dyn_cast_if_present<const Decl *>(entity));
}

EntityKind getEntityKind(Entity entity);
/// The name in the declaration of `entity`. Its range is invalid for a predeclared name.
const Identifier &getIdentifier(Entity entity);
/// The type of a variable or field; the error type for any other `entity`, including null.
const Type *getValueType(Entity entity);
/// The first method in the chain of overrides for a method, and otherwise `entity`.
Entity getCanonicalEntity(Entity entity);

/// The fields of a record type, or the members of a class and its ancestors without those that are
/// overridden. Empty for any other `type`.
std::vector<Entity> getMembers(const Type *type);
/// The field or attribute `name` of `type`, or null. If `isCalled`, a method takes precedence.
Entity findMember(const Type *type, llvm::StringRef name, bool isCalled);

} // namespace dtiger::ide

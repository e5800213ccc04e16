// Tiger's types. Aliases are resolved, so two types are equal exactly when their addresses are: the
// built-in types are constants, each record, array or class declaration creates one object, and
// function types are interned.
#pragma once

#include "dtiger/support/SourceLocation.h"
#include "dtiger/support/Symbol.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Casting.h"

namespace dtiger {

struct FunctionDecl;
struct VarDecl;

/// `Nil` is the type of a `nil` that has not been converted to a record type. `Error` is the type
/// of a node for which an error was already reported; it does not occur in a valid program.
enum class TypeKind : uint8_t { Int, String, Void, Nil, Error, Record, Array, Class, Function };

struct Type {
  constexpr explicit Type(TypeKind kind) : kind(kind) {}
  Type(const Type &) = delete;

  bool isInt() const { return kind == TypeKind::Int; }
  bool isString() const { return kind == TypeKind::String; }
  bool isVoid() const { return kind == TypeKind::Void; }
  bool isNil() const { return kind == TypeKind::Nil; }
  bool isError() const { return kind == TypeKind::Error; }
  bool isFunction() const { return kind == TypeKind::Function; }
  /// "int", "string", "void", "nil", the name in the type's declaration, or "int -> string".
  llvm::StringRef getSpelling() const;

  const TypeKind kind;
};

inline constexpr Type intType{TypeKind::Int};
inline constexpr Type stringType{TypeKind::String};
inline constexpr Type voidType{TypeKind::Void};
inline constexpr Type nilType{TypeKind::Nil};
inline constexpr Type errorType{TypeKind::Error};

/// A symbol and the source range of one occurrence.
struct Identifier {
  llvm::StringRef getText() const { return name.getText(); }

  Symbol name;
  SourceRange range;
};

/// A type that a declaration creates. Distinct types may have the same name.
struct DeclaredType : Type {
  DeclaredType(TypeKind kind, Identifier id) : Type(kind), id(id) {}
  static bool classof(const Type *type) {
    return type->kind == TypeKind::Record || type->kind == TypeKind::Array ||
           type->kind == TypeKind::Class;
  }

  Identifier id;
};

struct RecordField {
  Identifier id;
  const Type *type;
};

struct RecordType : DeclaredType {
  explicit RecordType(Identifier id) : DeclaredType(TypeKind::Record, id) {}
  static bool classof(const Type *type) { return type->kind == TypeKind::Record; }

  llvm::ArrayRef<RecordField> fields;
};

struct ArrayType : DeclaredType {
  explicit ArrayType(Identifier id) : DeclaredType(TypeKind::Array, id) {}
  static bool classof(const Type *type) { return type->kind == TypeKind::Array; }

  const Type *element = &errorType;
};

struct ClassType : DeclaredType {
  explicit ClassType(Identifier id) : DeclaredType(TypeKind::Class, id) {}
  static bool classof(const Type *type) { return type->kind == TypeKind::Class; }

  /// `newSuperclass` must already have its own superclass.
  void setSuperclass(const ClassType &newSuperclass);
  /// Whether this class is `ancestor` or descends from it. Takes logarithmic time.
  bool isSubclassOf(const ClassType &ancestor) const;
  const ClassType &findCommonAncestor(const ClassType &other) const;

  const ClassType *superclass = nullptr; ///< Null only for the predeclared `Object`.
  const ClassType *skipAncestor = this;  ///< A skew-binary jump pointer for ancestor searches.
  unsigned depth = 0;                    ///< The number of ancestors.
  unsigned discriminator = 1;            ///< As in `FunctionDecl`.
  /// Whether the superclass of this class or of an ancestor is invalid, so that it may lack
  /// members.
  bool hasInvalidAncestor = false;
  /// The members that this class itself declares, in source order.
  llvm::ArrayRef<VarDecl *> attributes;
  llvm::ArrayRef<FunctionDecl *> methods;
  /// Implements `new`. It has no parameters and an empty body, and is declared beside the class.
  FunctionDecl *constructor = nullptr;
};

/// A function type. Two whose infinite expansions are equal are the same object.
struct ArrowType : Type {
  ArrowType() : Type(TypeKind::Function) {}
  static bool classof(const Type *type) { return type->isFunction(); }

  llvm::ArrayRef<const Type *> params;
  const Type *result = &errorType;
  llvm::StringRef spelling; ///< From the first declaration or signature that has this type.
};

} // namespace dtiger

// The declaration nodes of the AST. The parser sets the syntactic fields; the comment on every
// other field names the phase that sets it. The binder replaces each import with the declarations
// it adds.
#pragma once

#include "dtiger/ast/Type.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>
#include <string>

namespace dtiger {

class SourceFile;
struct Expr;
struct FunctionDecl;
struct TypeDecl;
struct VarExpr;

/// A reference to a type by name.
struct TypeName : Identifier {
  TypeDecl *decl; ///< Binder. Null if the name is undeclared.
};

/// Returns the type that `name` denotes, or the error type if it is undeclared.
const Type *getNamedType(const TypeName &name);

/// A type as written in the declaration of a function type: a name, or `params -> result`.
struct TypeExpr {
  TypeName *name = nullptr; ///< Null for an arrow.
  llvm::ArrayRef<TypeExpr *> params;
  TypeExpr *result = nullptr; ///< Null for a name and for the result `()`.
};

/// Prints `expr` with the fewest parentheses. After each arrow, calls `onArrowPrinted` with the
/// offset in `out` at which that arrow starts.
void printTypeExpr(const TypeExpr &expr, llvm::raw_ostream &out,
                   llvm::function_ref<llvm::StringRef(const TypeName &)> getName,
                   llvm::function_ref<void(const TypeExpr &, size_t)> onArrowPrinted = nullptr);

enum class DeclKind : uint8_t { Var, Function, Type, Import };

struct Decl {
  Decl(DeclKind kind, SourceRange range, Identifier id) : range(range), id(id), kind(kind) {}

  /// The name in printed source: `id`, or `id_N` if `uniqueSuffix` is N.
  std::string getPrintedName() const;

  SourceRange range; ///< Invalid for built-in functions and types.
  Identifier id;
  const DeclKind kind;
  /// Whether this belongs to the same group of types or functions as the declaration before it.
  bool continuesGroup = false;
  /// Whether error recovery repaired the signature, or the signature contains a duplicate name. The
  /// type is then unknown, and diagnostics for uses of the declaration are suppressed.
  bool isInvalid = false;
  /// Binder; for members, also the type checker. Whether a variable or attribute is read, a
  /// function used from outside itself, or a method or one that it overrides called.
  bool isUsed = false;
  /// Binder. Nonzero if a repeated import restored a shadowed declaration of this name. Source
  /// without imports can express that only with distinct names.
  uint32_t uniqueSuffix = 0;
};

/// A variable, a parameter, the variable of a `for` loop, a method's `self` or an attribute.
struct VarDecl : Decl {
  enum class Role : uint8_t { Variable, Parameter, LoopIndex, Self, Attribute };

  VarDecl(SourceRange range, Identifier id, Role role, TypeName *typeName = nullptr,
          Expr *init = nullptr)
      : Decl(DeclKind::Var, range, id), role(role), typeName(typeName), init(init) {}
  static bool classof(const Decl *decl) { return decl->kind == DeclKind::Var; }

  /// Whether a function nested in `owner` uses this variable.
  bool isEscaping() const { return escapingUse != nullptr; }

  Role role;
  TypeName *typeName;                   ///< Null if no type is written.
  Expr *init;                           ///< Null unless the role is `Variable` or `Attribute`.
  FunctionDecl *owner = nullptr;        ///< Binder.
  const Type *type = &errorType;        ///< Type checker.
  const VarExpr *escapingUse = nullptr; ///< Escape analysis: the first use in a nested function.
  /// Binder; for `object.attribute`, the type checker. Whether it is the target of an assignment.
  bool isAssigned = false;
  /// Attributes only: the implicit function whose body is `init`, declared beside the class.
  FunctionDecl *initializer = nullptr;
  const ClassType *declaringClass = nullptr; ///< Attributes only.
};

enum class BuiltinID : uint8_t {
#define BUILTIN(id, ...) id,
#include "dtiger/ast/Builtins.def"
};

/// A function, a primitive, a built-in function, a method, or an implicit function: the program's
/// `main`, an attribute's initializer or a class's constructor.
struct FunctionDecl : Decl {
  enum class Role : uint8_t { Function, Anonymous, Method, Initializer, Constructor };

  FunctionDecl(SourceRange range, Identifier id, llvm::ArrayRef<VarDecl *> params,
               TypeName *resultTypeName, Expr *body)
      : Decl(DeclKind::Function, range, id), params(params), resultTypeName(resultTypeName),
        body(body) {}
  static bool classof(const Decl *decl) { return decl->kind == DeclKind::Function; }

  /// A primitive is a built-in function if `builtinID` is set, and an external C function
  /// otherwise.
  bool isPrimitive() const { return body == nullptr; }
  /// Returns `main`, `main.f`, `main.f.g`, ...; a second `f` in `main` is `main.f.2`, which cannot
  /// collide because no identifier starts with a digit. The name of a primitive is not mangled.
  /// An anonymous function is `main.function`. A class `C` has the method `main.C.m`, the
  /// constructor `main.C.new` and the initializer `main.C.a.var`; `function` and `var` are
  /// reserved. Computed on each call from `parent` and `discriminator`.
  std::string getMangledName() const;

  Role role = Role::Function;
  /// The class of a method, initializer or constructor, whose `parent` declares that class.
  const ClassType *declaringClass = nullptr;
  VarDecl *self = nullptr; ///< Methods only. It is not in `params`, and its `owner` is the method.
  /// Type checker. The method of the nearest ancestor that this method overrides, or null.
  const FunctionDecl *overriddenMethod = nullptr;
  std::optional<BuiltinID> builtinID; ///< Binder.
  llvm::ArrayRef<VarDecl *> params;
  SourceLoc paramsEnd{};    ///< Just after the closing parenthesis.
  TypeName *resultTypeName; ///< Null if no result type is written.
  Expr *body;
  FunctionDecl *parent = nullptr; ///< Binder. Null for `main` and implicitly declared builtins.
  unsigned depth = 0;             ///< Binder. 0 for `main`, 1 for the functions in it, ...
  /// Binder. The one-based index among the functions and classes of `parent` that have this name.
  /// A method named `new` has 2, since the constructor has that name too.
  unsigned discriminator = 1;
  /// Binder. The function type of a method, an anonymous function or a function used as a value.
  const Type *type = nullptr;
  /// Type checker. Void for `main`, whose body may have any type.
  const Type *resultType = &voidType;
  /// Escape analysis. Parameters, variables and loop variables that escape, including void ones, in
  /// source order.
  llvm::ArrayRef<const VarDecl *> escapingVars;
};

struct FieldDecl {
  Identifier id;
  TypeName typeName;
};

struct TypeDecl : Decl {
  enum class Form : uint8_t { Alias, Array, Record, Builtin, Class, Function };

  TypeDecl(SourceRange range, Identifier id, Form form, TypeName *target = nullptr,
           llvm::MutableArrayRef<FieldDecl> fields = {})
      : Decl(DeclKind::Type, range, id), form(form), target(target), fields(fields) {}
  static bool classof(const Decl *decl) { return decl->kind == DeclKind::Type; }

  Form form;
  bool hasTypeKeyword = true; ///< False for `class A {}`.
  /// The aliased type, the element type of an array, or the superclass. Without `extends`, that is
  /// `Object` with an empty range.
  TypeName *target;
  TypeExpr *arrow = nullptr; ///< Function types only.
  llvm::MutableArrayRef<FieldDecl> fields;
  llvm::ArrayRef<Decl *> members;      ///< A class's attributes and methods, in source order.
  FunctionDecl *constructor = nullptr; ///< Classes only.
  const Type *type = nullptr; ///< Binder. The type checker sets the types of fields and elements.
  /// Binder. Set in one declaration of each cycle of aliases or superclasses: the declaration whose
  /// `target` refers to this one.
  const TypeDecl *cyclePredecessor = nullptr;
};

/// `import "path"`. Exists only until binding. `id` has an empty name and the range of the path.
struct ImportDecl : Decl {
  ImportDecl(Identifier pathToken, llvm::StringRef path)
      : Decl(DeclKind::Import, pathToken.range, pathToken), path(path) {}
  static bool classof(const Decl *decl) { return decl->kind == DeclKind::Import; }

  llvm::StringRef path;
  const SourceFile *file = nullptr;
  /// Equal for two imports of one file, regardless of path spelling and symbolic links.
  llvm::StringRef realPath;
  /// The file's declarations. The parser sets them only in the first import of a file; for a later
  /// one that needs a new instance, the binder calls `ImportLoader::instantiateImport`.
  std::optional<llvm::ArrayRef<Decl *>> decls;
  /// A `_main` that the file declares or imports at its top level, or null.
  const Decl *entryPoint = nullptr;
};

/// Removes the first group from `decls` and returns it. A variable is a group of its own.
llvm::ArrayRef<Decl *> takeGroup(llvm::ArrayRef<Decl *> &decls);

} // namespace dtiger

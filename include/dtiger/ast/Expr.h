// The expression nodes of the AST. The parser sets the syntactic fields; the comment on every other
// field names the phase that sets it. In a program with errors, the pointers to declarations and
// loops may be null.
#pragma once

#include "dtiger/ast/Decl.h"

namespace dtiger {

enum class ExprKind : uint8_t {
#define EXPR(name) name,
#include "dtiger/ast/Expr.def"
};

struct Expr {
  Expr(ExprKind kind, SourceRange range) : range(range), kind(kind) {}

  const Type *type = &errorType; ///< Type checker.
  SourceRange range;
  const ExprKind kind;
  /// Whether error recovery repaired a token of this expression or of its enclosing expression.
  /// Declarations, branches, bodies and sequence elements do not inherit this flag. Such a node has
  /// the error type, and no diagnostic is reported for it.
  bool containsErrors = false;
};

/// Associates a node class with `Kind`, for `llvm::isa`, `cast` and `dyn_cast`.
template <ExprKind Kind> struct ExprNode : Expr {
  explicit ExprNode(SourceRange range) : Expr(Kind, range) {}
  static bool classof(const Expr *expr) { return expr->kind == Kind; }
};

/// A placeholder for source text that failed to parse. A valid program contains none.
struct ErrorExpr : ExprNode<ExprKind::Error> {
  using ExprNode::ExprNode;
};

struct NilExpr : ExprNode<ExprKind::Nil> {
  using ExprNode::ExprNode;
};

struct IntExpr : ExprNode<ExprKind::Int> {
  IntExpr(SourceRange range, int32_t value) : ExprNode(range), value(value) {}

  int32_t value;
};

struct StringExpr : ExprNode<ExprKind::String> {
  StringExpr(SourceRange range, llvm::StringRef value) : ExprNode(range), value(value) {}

  llvm::StringRef value; ///< With escape sequences decoded.
};

struct VarExpr : ExprNode<ExprKind::Var> {
  explicit VarExpr(Identifier id) : ExprNode(id.range), name(id.name) {}

  Symbol name;
  VarDecl *decl = nullptr;          ///< Binder. Null if the name is that of a function.
  FunctionDecl *function = nullptr; ///< Binder. The function that is used as a value, or null.
  VarDecl *self = nullptr; ///< Binder. If `decl` is an attribute, the `self` that it belongs to.
};

/// `record.field`
struct FieldExpr : ExprNode<ExprKind::Field> {
  FieldExpr(SourceRange range, Expr *record, Identifier field)
      : ExprNode(range), record(record), field(field) {}

  unsigned index = 0;                 ///< Type checker. The index into `RecordType::fields`.
  const VarDecl *attribute = nullptr; ///< Type checker. Null unless an attribute is accessed.
  Expr *record;
  Identifier field;
};

/// `array[index]`
struct IndexExpr : ExprNode<ExprKind::Index> {
  IndexExpr(SourceRange range, Expr *array, Expr *index)
      : ExprNode(range), array(array), index(index) {}

  Expr *array;
  Expr *index;
};

/// | call | `target` | `callee` |
/// | of a function by its name `id` | null | the function |
/// | of a method | the FieldExpr `object.id` | the method of the object's static class |
/// | of a function value | the value; for `id(...)`, a VarExpr from the binder | null |
struct CallExpr : ExprNode<ExprKind::Call> {
  CallExpr(SourceRange range, Identifier id, llvm::ArrayRef<Expr *> args)
      : ExprNode(range), id(id), args(args) {}

  Identifier id; ///< Unless `target` is null, a VarExpr or a FieldExpr, the name is empty.
  llvm::ArrayRef<Expr *> args;
  Expr *target = nullptr;
  FunctionDecl *callee = nullptr; ///< Binder; for a method, the type checker.
};

/// `function (parameters) = body`
struct FunctionExpr : ExprNode<ExprKind::Function> {
  FunctionExpr(SourceRange range, FunctionDecl *decl) : ExprNode(range), decl(decl) {}

  FunctionDecl *decl;
};

/// `new typeName`
struct NewExpr : ExprNode<ExprKind::New> {
  NewExpr(SourceRange range, Identifier typeID) : ExprNode(range), typeName{typeID, nullptr} {}

  TypeName typeName;
};

struct NegateExpr : ExprNode<ExprKind::Negate> {
  NegateExpr(SourceRange range, Expr *operand) : ExprNode(range), operand(operand) {}

  Expr *operand;
};

enum class BinaryOp : uint8_t { Add, Sub, Mul, Div, Eq, Ne, Lt, Le, Gt, Ge, And, Or };

llvm::StringRef getSpelling(BinaryOp op);
inline bool isComparison(BinaryOp op) { return op >= BinaryOp::Eq && op <= BinaryOp::Ge; }

struct BinaryExpr : ExprNode<ExprKind::Binary> {
  BinaryExpr(SourceRange range, Expr *left, BinaryOp op, SourceLoc opLoc, Expr *right)
      : ExprNode(range), op(op), opLoc(opLoc), left(left), right(right) {}

  SourceRange getOperatorRange() const { return {opLoc, opLoc + getSpelling(op).size()}; }

  BinaryOp op;
  SourceLoc opLoc;
  Expr *left;
  Expr *right;
};

struct FieldInit {
  Identifier id;
  Expr *value;
};

/// `typeName { field = value, ... }`. In a valid program, `fields` is in declaration order.
struct RecordExpr : ExprNode<ExprKind::Record> {
  RecordExpr(SourceRange range, Identifier typeID, llvm::ArrayRef<FieldInit> fields)
      : ExprNode(range), typeName{typeID, nullptr}, fields(fields) {}

  TypeName typeName;
  llvm::ArrayRef<FieldInit> fields;
};

/// `typeName [size] of init`
struct ArrayExpr : ExprNode<ExprKind::Array> {
  ArrayExpr(SourceRange range, Identifier typeID, Expr *size, Expr *init)
      : ExprNode(range), typeName{typeID, nullptr}, size(size), init(init) {}

  TypeName typeName;
  Expr *size;
  Expr *init;
};

struct AssignExpr : ExprNode<ExprKind::Assign> {
  AssignExpr(SourceRange range, Expr *target, SourceLoc opLoc, Expr *value)
      : ExprNode(range), opLoc(opLoc), target(target), value(value) {}

  SourceLoc opLoc;
  Expr *target; ///< A VarExpr, FieldExpr or IndexExpr.
  Expr *value;
};

/// `(a; b; c)`, also `()` and `(a)`, and the body of a `let`.
struct SeqExpr : ExprNode<ExprKind::Seq> {
  SeqExpr(SourceRange range, llvm::ArrayRef<Expr *> exprs) : ExprNode(range), exprs(exprs) {}

  llvm::ArrayRef<Expr *> exprs;
};

struct IfExpr : ExprNode<ExprKind::If> {
  IfExpr(SourceRange range, Expr *condition, Expr *thenExpr, Expr *elseExpr)
      : ExprNode(range), condition(condition), thenExpr(thenExpr), elseExpr(elseExpr) {}

  Expr *condition;
  Expr *thenExpr;
  Expr *elseExpr; ///< Null if there is no `else`.
};

struct WhileExpr : ExprNode<ExprKind::While> {
  WhileExpr(SourceRange range, Expr *condition, Expr *body)
      : ExprNode(range), condition(condition), body(body) {}

  Expr *condition;
  Expr *body;
};

struct ForExpr : ExprNode<ExprKind::For> {
  ForExpr(SourceRange range, VarDecl *var, Expr *low, Expr *high, Expr *body)
      : ExprNode(range), var(var), low(low), high(high), body(body) {}

  VarDecl *var;
  Expr *low;
  Expr *high;
  Expr *body;
};

struct BreakExpr : ExprNode<ExprKind::Break> {
  using ExprNode::ExprNode;

  const Expr *loop = nullptr; ///< Binder. The WhileExpr or ForExpr that it exits.
};

struct LetExpr : ExprNode<ExprKind::Let> {
  LetExpr(SourceRange range, llvm::ArrayRef<Decl *> decls, SeqExpr *body)
      : ExprNode(range), decls(decls), body(body) {}

  llvm::ArrayRef<Decl *> decls;
  SeqExpr *body;
};

} // namespace dtiger

// The out-of-line methods of AST nodes and types.
#include "dtiger/ast/Expr.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <utility>

namespace dtiger {
namespace {

/// Returns the ancestor of `type` at `depth`, or `type` if it is not deeper than that.
const ClassType *findAncestorAtDepth(const ClassType *type, unsigned depth) {
  while (type->depth > depth)
    type = type->skipAncestor->depth >= depth ? type->skipAncestor : type->superclass;
  return type;
}

} // namespace

llvm::StringRef Type::getSpelling() const {
  switch (kind) {
  case TypeKind::Int: return "int";
  case TypeKind::String: return "string";
  case TypeKind::Void: return "void";
  case TypeKind::Nil: return "nil";
  case TypeKind::Error: return "?";
  case TypeKind::Record:
  case TypeKind::Array:
  case TypeKind::Class: return llvm::cast<DeclaredType>(this)->id.getText();
  case TypeKind::Function: return llvm::cast<ArrowType>(this)->spelling;
  }
  std::unreachable();
}

void ClassType::setSuperclass(const ClassType &newSuperclass) {
  superclass = &newSuperclass;
  depth = superclass->depth + 1;
  hasInvalidAncestor |= superclass->hasInvalidAncestor;
  // Two consecutive jumps of equal length merge into one.
  const ClassType *next = superclass->skipAncestor;
  bool haveEqualLength = superclass->depth - next->depth == next->depth - next->skipAncestor->depth;
  skipAncestor = haveEqualLength ? next->skipAncestor : superclass;
}

bool ClassType::isSubclassOf(const ClassType &ancestor) const {
  return findAncestorAtDepth(this, ancestor.depth) == &ancestor;
}

const ClassType &ClassType::findCommonAncestor(const ClassType &other) const {
  const ClassType *first = findAncestorAtDepth(this, other.depth);
  const ClassType *second = findAncestorAtDepth(&other, depth);
  while (first != second) {
    bool canSkip = first->skipAncestor != second->skipAncestor;
    first = canSkip ? first->skipAncestor : first->superclass;
    second = canSkip ? second->skipAncestor : second->superclass;
  }
  return *first;
}

const Type *getNamedType(const TypeName &name) { return name.decl ? name.decl->type : &errorType; }

void printTypeExpr(const TypeExpr &expr, llvm::raw_ostream &out,
                   llvm::function_ref<llvm::StringRef(const TypeName &)> getName,
                   llvm::function_ref<void(const TypeExpr &, size_t)> onArrowPrinted) {
  if (expr.name) {
    out << getName(*expr.name);
    return;
  }
  size_t beginOffset = out.tell();
  bool needsParentheses = expr.params.size() != 1 || !expr.params.front()->name;
  out << (needsParentheses ? "(" : "");
  llvm::interleaveComma(expr.params, out, [&](const TypeExpr *param) {
    printTypeExpr(*param, out, getName, onArrowPrinted);
  });
  out << (needsParentheses ? ") -> " : " -> ");
  if (expr.result)
    printTypeExpr(*expr.result, out, getName, onArrowPrinted);
  else
    out << "()";
  if (onArrowPrinted)
    onArrowPrinted(expr, beginOffset);
}

llvm::StringRef getSpelling(BinaryOp op) {
  switch (op) {
  case BinaryOp::Add: return "+";
  case BinaryOp::Sub: return "-";
  case BinaryOp::Mul: return "*";
  case BinaryOp::Div: return "/";
  case BinaryOp::Eq: return "=";
  case BinaryOp::Ne: return "<>";
  case BinaryOp::Lt: return "<";
  case BinaryOp::Le: return "<=";
  case BinaryOp::Gt: return ">";
  case BinaryOp::Ge: return ">=";
  case BinaryOp::And: return "&";
  case BinaryOp::Or: return "|";
  }
  std::unreachable();
}

std::string Decl::getPrintedName() const {
  if (uniqueSuffix == 0)
    return id.getText().str();
  // Only the identifier `_main` may start with an underscore.
  return id.getText().ltrim('_').str() + '_' + std::to_string(uniqueSuffix);
}

std::string FunctionDecl::getMangledName() const {
  if (!parent || isPrimitive())
    return id.getText().str();
  std::string name = parent->getMangledName();
  auto appendComponent = [&](llvm::StringRef component, unsigned index) {
    name += '.';
    name += component;
    if (index > 1)
      name += '.' + std::to_string(index);
  };
  if (declaringClass)
    appendComponent(declaringClass->id.getText(), declaringClass->discriminator);
  appendComponent(id.getText(), discriminator);
  if (role == Role::Initializer)
    name += ".var";
  return name;
}

llvm::ArrayRef<Decl *> takeGroup(llvm::ArrayRef<Decl *> &decls) {
  size_t size = 1;
  while (size < decls.size() && decls[size]->continuesGroup)
    ++size;
  llvm::ArrayRef<Decl *> group = decls.take_front(size);
  decls = decls.drop_front(size);
  return group;
}

} // namespace dtiger

// One traversal labels each node with its operator, keyword or name.
#include "ASTOutline.h"

#include "ASTFormatting.h"

#include "dtiger/ast/Walk.h"

#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"

namespace dtiger {
namespace {

using enum NodeCategory;
using llvm::cast;
using llvm::dyn_cast;
using llvm::StringRef;

struct NodeAttributes {
  std::string text;
  NodeCategory category;
  /// The labels of the edges to the child expressions, in order.
  llvm::SmallVector<StringRef, 3> edgeLabels = {};
};

std::string formatTruncatedLiteral(StringRef bytes) {
  constexpr size_t maxLength = 32;
  return formatStringLiteral(bytes.take_front(maxLength)) + (bytes.size() > maxLength ? "..." : "");
}

NodeAttributes getRecordAttributes(const RecordExpr &expr) {
  NodeAttributes attributes{expr.typeName.getText().str() + " { }", Operation};
  for (const FieldInit &field : expr.fields)
    attributes.edgeLabels.push_back(field.id.getText());
  return attributes;
}

[[gnu::noinline]] NodeAttributes getNodeAttributes(const Expr &expr) {
  switch (expr.kind) {
  case ExprKind::Error: return {"error", Leaf};
  case ExprKind::Nil: return {"nil", Leaf};
  case ExprKind::Int: return {std::to_string(cast<IntExpr>(expr).value), Leaf};
  case ExprKind::String: return {formatTruncatedLiteral(cast<StringExpr>(expr).value), Leaf};
  case ExprKind::Var: return {cast<VarExpr>(expr).name.getText().str(), Leaf};
  case ExprKind::Field: return {"." + cast<FieldExpr>(expr).field.getText().str(), Operation};
  case ExprKind::Index: return {"[ ]", Operation, {"array", "index"}};
  case ExprKind::Call:
    if (cast<CallExpr>(expr).target)
      return {"call", Operation, {"callee"}};
    return {cast<CallExpr>(expr).id.getText().str() + "( )", Operation};
  case ExprKind::Function: return {"closure", Operation};
  case ExprKind::New: return {"new " + cast<NewExpr>(expr).typeName.getText().str(), Leaf};
  case ExprKind::Negate: return {"-", Operation};
  case ExprKind::Binary: return {getSpelling(cast<BinaryExpr>(expr).op).str(), Operation};
  case ExprKind::Record: return getRecordAttributes(cast<RecordExpr>(expr));
  case ExprKind::Array:
    return {cast<ArrayExpr>(expr).typeName.getText().str() + " [ ]", Operation, {"size", "of"}};
  case ExprKind::Assign: return {":=", Operation};
  case ExprKind::Seq: return {cast<SeqExpr>(expr).exprs.size() > 1 ? "( ; )" : "( )", ControlFlow};
  case ExprKind::If: return {"if", ControlFlow, {"", "then", "else"}};
  case ExprKind::While: return {"while", ControlFlow, {"", "do"}};
  case ExprKind::For: return {"for", ControlFlow, {"from", "to", "do"}};
  case ExprKind::Break: return {"break", ControlFlow};
  case ExprKind::Let: return {"let", ControlFlow, {"in"}};
  }
  llvm_unreachable("invalid ExprKind");
}

std::string formatTypeDecl(const TypeDecl &decl) {
  if (decl.form == TypeDecl::Form::Class)
    return "class " + decl.id.getText().str() + " extends " + decl.target->getText().str();
  std::string text = "type " + decl.id.getText().str() + " =";
  if (decl.arrow) {
    llvm::raw_string_ostream out(text);
    printTypeExpr(*decl.arrow, out << ' ', [](const TypeName &name) { return name.getText(); });
    return text;
  }
  if (decl.form != TypeDecl::Form::Record)
    return text + (decl.form == TypeDecl::Form::Array ? " array of " : " ") +
           decl.target->getText().str();
  text += " {";
  for (const FieldDecl &field : decl.fields)
    text += "\n" + field.id.getText().str() + ": " + field.typeName.getText().str();
  return text + " }";
}

std::string formatDecl(const Decl &decl) {
  std::string text = decl.id.getText().str();
  if (const auto *variable = dyn_cast<VarDecl>(&decl))
    return (variable->init ? "var " : "") + text;
  if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    return (function->role == FunctionDecl::Role::Anonymous
                ? ""
                : getFunctionKeyword(*function).str() + " ") +
           text +
           (function->resultTypeName ? ": " + function->resultTypeName->getText().str() : "");
  if (const auto *import = dyn_cast<ImportDecl>(&decl))
    return "import " + formatStringLiteral(import->path);
  return formatTypeDecl(cast<TypeDecl>(decl));
}

class Outliner {
public:
  void addSubtree(const Decl &decl, int parent, StringRef role) {
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    if (const auto *variable = dyn_cast<VarDecl>(&decl))
      function = variable->initializer;
    llvm::SaveAndRestore savedFunction(currentFunction, function ? function : currentFunction);
    const int index = addNode(decl, parent, role);
    if (const auto *type = dyn_cast<TypeDecl>(&decl))
      for (const Decl *member : type->members)
        addSubtree(*member, index, "");
    if (function)
      for (const VarDecl *param : function->params)
        addSubtree(*param, index, "parameter");
    if (const Expr *child = getBodyOrInitializer(decl))
      addSubtree(*child, index, "");
  }

  std::vector<OutlineNode> nodes;

private:
  void addSubtree(const Expr &expr, int parent, StringRef role) {
    // Omit parentheses and single-expression `let` bodies: the edges already show the grouping.
    if (const auto *sequence = dyn_cast<SeqExpr>(&expr); sequence && sequence->exprs.size() == 1) {
      addSubtree(*sequence->exprs.front(), parent, role);
      return;
    }
    const NodeAttributes attributes = getNodeAttributes(expr);
    const int index = addNode(expr, parent, role, attributes);
    llvm::ArrayRef<StringRef> roles = attributes.edgeLabels;
    forEachChild(
        expr,
        [&](const Expr &child) {
          addSubtree(child, index, roles.empty() ? "" : roles.consume_front());
        },
        [&](const Decl &decl) { addSubtree(decl, index, ""); });
  }

  // Not inlined, to keep the stack frames of deep recursion small.
  [[gnu::noinline]] int addNode(const Expr &expr, int parent, StringRef role,
                                const NodeAttributes &attributes) {
    nodes.push_back(
        {&expr, nullptr, currentFunction, parent, role, attributes.text, attributes.category});
    return nodes.size() - 1;
  }

  [[gnu::noinline]] int addNode(const Decl &decl, int parent, StringRef role) {
    nodes.push_back({nullptr, &decl, currentFunction, parent, role, formatDecl(decl), Declaration});
    return nodes.size() - 1;
  }

  const FunctionDecl *currentFunction = nullptr;
};

} // namespace

std::vector<OutlineNode> outlineAST(const FunctionDecl &root) {
  Outliner outliner;
  outliner.addSubtree(root, -1, "");
  return std::move(outliner.nodes);
}

} // namespace dtiger

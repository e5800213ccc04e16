// Prints the AST as Tiger source. Parentheses are AST nodes, so the printer never inserts any.
//
// The whole program is always traversed, with the output discarded outside the selected functions,
// because the printed name of a type depends on the declarations in all enclosing scopes.
#include "ASTFormatting.h"

#include "dtiger/ast/TypeNameTable.h"
#include "dtiger/ast/Visitor.h"
#include "dtiger/dump/ASTDump.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

namespace dtiger {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

/// Limits the indentation, which keeps the output size linear in the nesting depth.
constexpr unsigned maxIndentLevel = 40;

bool isBlock(const Expr &expr) {
  const auto *sequence = dyn_cast<SeqExpr>(&expr);
  return sequence && sequence->exprs.size() > 1;
}

bool needsOwnLine(const Expr &expr) { return isa<LetExpr, IfExpr, WhileExpr, ForExpr>(expr); }

class ASTPrinter final : public ConstVisitor<> {
public:
  ASTPrinter(llvm::ArrayRef<const FunctionDecl *> functions, PrintingPolicy policy,
             const SourceManager &sources, llvm::raw_ostream &destination)
      : selectedFunctions(llvm::from_range, functions), policy(policy), sources(sources),
        destination(destination) {}

  void printProgram(const FunctionDecl &main) {
    printInFunction(main, [&] { visit(*main.body); });
  }

private:
  /// Calls `printSource`, which prints the source of `decl`, with output enabled if `decl` is
  /// selected.
  void printInFunction(const FunctionDecl &decl, llvm::function_ref<void()> printSource) {
    llvm::SaveAndRestore savedFunction(currentFunction, &decl);
    bool startsOutput = out != &destination && selectedFunctions.contains(&decl);
    llvm::SaveAndRestore savedStream(out, startsOutput ? &destination : out);
    llvm::SaveAndRestore savedIndent(indent, startsOutput ? 0 : indent);
    printSource();
    if (startsOutput)
      *out << '\n';
  }

  void printFunction(const FunctionDecl &decl) {
    printInFunction(decl, [&] { printFunctionDecl(decl); });
  }

  void printNewline() { (*out << '\n').indent(2 * std::min(indent, maxIndentLevel)); }

  template <class Items, class ItemPrinter>
  void printLines(const Items &items, const char *separator, ItemPrinter printItem) {
    ++indent;
    llvm::interleave(
        items,
        [&](const auto &item) {
          printNewline();
          printItem(*item);
        },
        [&] { *out << separator; });
    --indent;
    printNewline();
  }

  void printStatements(llvm::ArrayRef<Expr *> items) {
    printLines(items, ";", [this](const Expr &item) { visit(item); });
  }

  /// Prints `body`, the operand of `then`, `else`, `do`, `=` or `:=`.
  void printBody(const Expr &body) {
    llvm::SaveAndRestore savedIndent(indent, indent + needsOwnLine(body));
    if (needsOwnLine(body))
      printNewline();
    else
      *out << ' ';
    visit(body);
  }

  /// Returns the printed name of `decl`, or `name` if `decl` is null (before name binding).
  llvm::StringRef getName(const Decl *decl, Symbol name) {
    return decl && decl->uniqueSuffix != 0 ? uniqueNames.save(decl->getPrintedName())
                                           : name.getText();
  }
  llvm::StringRef getName(const Decl &decl) { return getName(&decl, decl.id.name); }
  llvm::StringRef getName(const TypeName &name) { return getName(name.decl, name.name); }

  void printComment(const std::string &text) {
    if (!text.empty())
      *out << "/*" << text << "*/";
  }

  void printAnnotatedText(llvm::StringRef text, const Expr &expr) {
    *out << text;
    if (policy.showAnnotations)
      printComment(formatAnnotation(expr, *currentFunction, sources));
  }

  void printName(const Decl &decl) {
    *out << getName(decl);
    if (policy.showAnnotations)
      printComment(formatAnnotation(decl));
  }

  void printTypedName(const VarDecl &decl) {
    printName(decl);
    llvm::StringRef typeSpelling;
    if (decl.typeName)
      typeSpelling = getName(*decl.typeName);
    else if (policy.showTypes)
      typeSpelling = typeNames.findName(decl.type);
    if (!typeSpelling.empty())
      *out << ": " << typeSpelling;
  }

  void printFunctionDecl(const FunctionDecl &decl) {
    if (decl.role != FunctionDecl::Role::Anonymous)
      *out << getFunctionKeyword(decl) << ' ';
    if (decl.isPrimitive())
      *out << decl.id.getText();
    else
      printName(decl);
    if (decl.role == FunctionDecl::Role::Anonymous)
      *out << ' ';
    printSignature(decl);
    if (decl.body) {
      *out << " =";
      printBody(*decl.body);
    } else if (decl.uniqueSuffix != 0) {
      printPrimitiveWrapper(decl);
    }
  }

  /// The name of a primitive selects its C function, so only a wrapper can have the unique name.
  void printPrimitiveWrapper(const FunctionDecl &decl) {
    printNewline();
    *out << "function " << getName(decl);
    printSignature(decl);
    *out << " = " << decl.id.getText() << '(';
    llvm::interleaveComma(decl.params, *out,
                          [this](const VarDecl *param) { *out << getName(*param); });
    *out << ')';
  }

  void printSignature(const FunctionDecl &decl) {
    *out << '(';
    llvm::interleaveComma(decl.params, *out,
                          [this](const VarDecl *param) { printTypedName(*param); });
    *out << ')';
    if (decl.resultTypeName)
      *out << ": " << getName(*decl.resultTypeName);
  }

  void printClassDecl(const TypeDecl &decl) {
    if (decl.hasTypeKeyword)
      *out << "type " << getName(decl) << " = class";
    else
      *out << "class " << getName(decl);
    const TypeName &superclass = *decl.target;
    if (superclass.range.begin != superclass.range.end || getName(superclass) != "Object")
      *out << " extends " << getName(superclass);
    *out << " {";
    if (!decl.members.empty())
      printLines(decl.members, "", [this](const Decl &member) { printDecl(member); });
    *out << '}';
  }

  void printVarDecl(const VarDecl &decl) {
    *out << "var ";
    printTypedName(decl);
    *out << " :=";
    printBody(*decl.init);
  }

  void printTypeDecl(const TypeDecl &decl) {
    if (decl.constructor) { // The source of a constructor is its class.
      printInFunction(*decl.constructor, [&] { printClassDecl(decl); });
      return;
    }
    *out << "type " << getName(decl) << " = ";
    if (decl.arrow) {
      printTypeExpr(*decl.arrow, *out, [this](const TypeName &name) { return getName(name); });
    } else if (decl.form == TypeDecl::Form::Record) {
      *out << '{';
      llvm::interleaveComma(decl.fields, *out, [this](const FieldDecl &field) {
        *out << field.id.getText() << ": " << getName(field.typeName);
      });
      *out << '}';
    } else {
      *out << (decl.form == TypeDecl::Form::Array ? "array of " : "") << getName(*decl.target);
    }
  }

  void printDecl(const Decl &decl) {
    switch (decl.kind) {
    case DeclKind::Type: printTypeDecl(cast<TypeDecl>(decl)); break;
    case DeclKind::Function: printFunction(cast<FunctionDecl>(decl)); break;
    case DeclKind::Import:
      *out << "import " << formatStringLiteral(cast<ImportDecl>(decl).path);
      break;
    case DeclKind::Var:
      if (const auto &variable = cast<VarDecl>(decl); variable.initializer)
        printInFunction(*variable.initializer, [&] { printVarDecl(variable); });
      else
        printVarDecl(variable);
      break;
    }
  }

  void printDecls(llvm::ArrayRef<Decl *> decls) {
    llvm::ArrayRef<Decl *> remainingDecls = decls;
    printLines(decls, "", [&](const Decl &decl) {
      // The members of a class see all names of its group.
      if (!remainingDecls.empty() && remainingDecls.front() == &decl)
        for (const Decl *member : takeGroup(remainingDecls))
          if (const auto *type = dyn_cast<TypeDecl>(member); type && policy.showTypes)
            typeNames.declareName(getName(*type), type->type);
      printDecl(decl);
    });
  }

  /// Removes and returns the longest prefix of `decls` that one `let` can contain. Adjacent groups
  /// of the same kind, which occur only at an import boundary, require separate `let`s.
  static llvm::ArrayRef<Decl *> takeLetDecls(llvm::ArrayRef<Decl *> &decls) {
    const auto *boundary =
        std::ranges::adjacent_find(decls, [](const Decl *first, const Decl *second) {
          return first->kind == second->kind && !isa<VarDecl, ImportDecl>(second) &&
                 !second->continuesGroup;
        });
    llvm::ArrayRef<Decl *> prefix = decls.take_front(boundary - decls.begin() + 1);
    decls = decls.drop_front(prefix.size());
    return prefix;
  }

  void visitLet(const LetExpr &expr) override {
    size_t checkpoint = typeNames.getCheckpoint();
    unsigned outerIndent = indent;
    for (llvm::ArrayRef<Decl *> remainingDecls = expr.decls;;) {
      *out << "let";
      printDecls(takeLetDecls(remainingDecls));
      *out << "in";
      if (remainingDecls.empty())
        break;
      ++indent;
      printNewline();
    }
    printStatements(expr.body->exprs);
    *out << "end";
    while (indent > outerIndent) {
      --indent;
      printNewline();
      *out << "end";
    }
    typeNames.restoreCheckpoint(checkpoint);
  }

  void visitError(const ErrorExpr &) override { *out << "/*error*/()"; }
  void visitNil(const NilExpr &) override { *out << "nil"; }
  void visitInt(const IntExpr &expr) override { *out << expr.value; }
  void visitString(const StringExpr &expr) override { *out << formatStringLiteral(expr.value); }
  void visitVar(const VarExpr &expr) override {
    printAnnotatedText(getName(expr.function ? cast<Decl>(expr.function) : expr.decl, expr.name),
                       expr);
  }
  void visitFunction(const FunctionExpr &expr) override { printFunction(*expr.decl); }
  void visitNew(const NewExpr &expr) override { *out << "new " << getName(expr.typeName); }
  void visitBreak(const BreakExpr &expr) override { printAnnotatedText("break", expr); }

  /// Prints `prefix`, then `expr`.
  void printExprWithPrefix(llvm::StringRef prefix, const Expr &expr) {
    *out << prefix;
    visit(expr);
  }

  void visitField(const FieldExpr &expr) override {
    visit(*expr.record);
    *out << '.' << expr.field.getText();
  }

  void visitIndex(const IndexExpr &expr) override {
    visit(*expr.array);
    printExprWithPrefix("[", *expr.index);
    *out << ']';
  }

  void visitCall(const CallExpr &expr) override {
    if (expr.target)
      visit(*expr.target);
    else
      printAnnotatedText(getName(expr.callee, expr.id.name), expr);
    *out << '(';
    llvm::interleaveComma(expr.args, *out, [this](const Expr *arg) { visit(*arg); });
    *out << ')';
  }

  void visitNegate(const NegateExpr &expr) override { printExprWithPrefix("-", *expr.operand); }

  void visitBinary(const BinaryExpr &expr) override {
    visit(*expr.left);
    *out << ' ' << getSpelling(expr.op);
    printExprWithPrefix(" ", *expr.right);
  }

  void visitRecord(const RecordExpr &expr) override {
    *out << getName(expr.typeName) << " {";
    llvm::interleaveComma(expr.fields, *out, [this](const FieldInit &field) {
      *out << field.id.getText();
      printExprWithPrefix(" = ", *field.value);
    });
    *out << '}';
  }

  void visitArray(const ArrayExpr &expr) override {
    *out << getName(expr.typeName);
    printExprWithPrefix(" [", *expr.size);
    printExprWithPrefix("] of ", *expr.init);
  }

  void visitAssign(const AssignExpr &expr) override {
    visit(*expr.target);
    *out << " :=";
    printBody(*expr.value);
  }

  void visitSeq(const SeqExpr &expr) override {
    *out << '(';
    if (isBlock(expr))
      printStatements(expr.exprs);
    else if (!expr.exprs.empty())
      visit(*expr.exprs.front());
    *out << ')';
  }

  void visitIf(const IfExpr &expr) override {
    printExprWithPrefix("if ", *expr.condition);
    *out << " then";
    printBody(*expr.thenExpr);
    if (!expr.elseExpr)
      return;
    if (isBlock(*expr.thenExpr))
      *out << ' ';
    else
      printNewline();
    *out << "else";
    if (isa<IfExpr>(expr.elseExpr))
      printExprWithPrefix(" ", *expr.elseExpr);
    else
      printBody(*expr.elseExpr);
  }

  void visitWhile(const WhileExpr &expr) override {
    printExprWithPrefix("while ", *expr.condition);
    *out << " do";
    printBody(*expr.body);
  }

  void visitFor(const ForExpr &expr) override {
    *out << "for ";
    printName(*expr.var);
    printExprWithPrefix(" := ", *expr.low);
    printExprWithPrefix(" to ", *expr.high);
    *out << " do";
    printBody(*expr.body);
  }

  llvm::SmallPtrSet<const FunctionDecl *, 4> selectedFunctions;
  PrintingPolicy policy;
  const SourceManager &sources;
  llvm::raw_ostream &destination;
  llvm::raw_null_ostream nullStream;
  llvm::raw_ostream *out = &nullStream;
  const FunctionDecl *currentFunction = nullptr;
  llvm::BumpPtrAllocator allocator;
  llvm::UniqueStringSaver uniqueNames{allocator};
  TypeNameTable typeNames;
  unsigned indent = 0;
};

} // namespace

void printAST(const FunctionDecl &main, llvm::ArrayRef<const FunctionDecl *> functions,
              PrintingPolicy policy, const SourceManager &sources, llvm::raw_ostream &out) {
  ASTPrinter(functions, policy, sources, out).printProgram(main);
}

} // namespace dtiger

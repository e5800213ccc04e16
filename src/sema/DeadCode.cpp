// Warnings about unreachable code and unused declarations. They cover only the main file, since
// most programs use only a subset of an imported file's declarations.
#include "dtiger/ast/Walk.h"
#include "dtiger/sema/Sema.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace dtiger {
namespace {

/// Returns the function `main` if `program` is a declaration list that has no `_main` and never
/// calls `main`; otherwise null.
const FunctionDecl *findUncalledMain(const Program &program, const SourceManager &sources) {
  if (!program.isDeclarationList)
    return nullptr;
  const auto &letExpr = llvm::cast<LetExpr>(*program.main->body);
  if (!letExpr.body->exprs.empty())
    return nullptr;
  for (const Decl *decl : llvm::reverse(letExpr.decls)) {
    const auto *function = llvm::dyn_cast<FunctionDecl>(decl);
    if (function && function->body && function->id.getText() == "main" &&
        !sources.getImportLoc(function->range.begin).isValid())
      return function->isUsed ? nullptr : function;
  }
  return nullptr;
}

class DeadCodeFinder {
public:
  /// `uncalledMain`, if not null, has already been reported.
  DeadCodeFinder(Diagnostics &diagnostics, const Decl *uncalledMain)
      : diagnostics(diagnostics), uncalledMain(uncalledMain) {}

  /// Returns the `break` or the call of `exit` that prevents `expr` from completing normally, or
  /// null.
  const Expr *visitExpr(const Expr &expr) {
    if (const auto *sequence = llvm::dyn_cast<SeqExpr>(&expr))
      return visitSequence(sequence->exprs);
    const auto *ifExpr = llvm::dyn_cast<IfExpr>(&expr);
    if (ifExpr && ifExpr->elseExpr) {
      visitExpr(*ifExpr->condition);
      const Expr *thenTerminator = visitExpr(*ifExpr->thenExpr);
      const Expr *elseTerminator = visitExpr(*ifExpr->elseExpr);
      return thenTerminator ? elseTerminator : nullptr;
    }
    const Expr *lastTerminator = nullptr;
    forEachChild(
        expr, [&](Expr &child) { lastTerminator = visitExpr(child); },
        [this](Decl &decl) { visitDecl(decl); });
    const auto *call = llvm::dyn_cast<CallExpr>(&expr);
    if (llvm::isa<BreakExpr>(expr) ||
        (call && call->callee && call->callee->builtinID == BuiltinID::Exit))
      return &expr;
    return llvm::isa<LetExpr>(expr) ? lastTerminator : nullptr;
  }

private:
  const Expr *visitSequence(llvm::ArrayRef<Expr *> elements) {
    const Expr *terminator = nullptr;
    for (const Expr *element : elements) {
      if (!terminator) {
        terminator = visitExpr(*element);
        continue;
      }
      // `(exit(1); 0)` needs its last element to have the expected type.
      if (element != elements.back() || element->type->isVoid())
        diagnostics.report(DiagID::UnreachableCode,
                           {element->range.begin, elements.back()->range.end},
                           llvm::isa<BreakExpr>(terminator) ? "break" : "exit");
      break;
    }
    return terminator;
  }

  void visitDecl(const Decl &decl) {
    if (diagnostics.getSourceManager().getImportLoc(decl.range.begin).isValid())
      return;
    if (const auto *type = llvm::dyn_cast<TypeDecl>(&decl))
      for (const Decl *member : type->members)
        visitDecl(*member);
    const Expr *bodyOrInitializer = getBodyOrInitializer(decl);
    if (!bodyOrInitializer)
      return;
    if (!decl.isUsed && &decl != uncalledMain)
      reportUnusedDecl(decl);
    visitExpr(*bodyOrInitializer);
  }

  void reportUnusedDecl(const Decl &decl) {
    const auto *function = llvm::dyn_cast<FunctionDecl>(&decl);
    if (!function)
      diagnostics.report(DiagID::UnusedVariable, decl.id.range, decl.id.name,
                         llvm::cast<VarDecl>(decl).declaringClass ? "attribute" : "variable");
    else if (function->role != FunctionDecl::Role::Anonymous)
      diagnostics.report(DiagID::UnusedFunction, decl.id.range, decl.id.name,
                         function->self ? "method" : "function");
  }

  Diagnostics &diagnostics;
  const Decl *uncalledMain;
};

} // namespace

void warnAboutDeadCode(const Program &program, Diagnostics &diagnostics) {
  if (diagnostics.getUncompilableErrorCount() != 0)
    return;
  const FunctionDecl *uncalledMain = diagnostics.isWarningEnabled(DiagID::UncalledMain)
                                         ? findUncalledMain(program, diagnostics.getSourceManager())
                                         : nullptr;
  if (uncalledMain) {
    Diagnostic &warning = diagnostics.report(DiagID::UncalledMain, uncalledMain->id.range);
    if (uncalledMain->params.empty())
      warning.addReplacement(warning.range, "_main");
  }
  if (llvm::any_of(
          std::array{DiagID::UnusedVariable, DiagID::UnusedFunction, DiagID::UnreachableCode},
          [&](DiagID id) { return diagnostics.isWarningEnabled(id); }))
    DeadCodeFinder(diagnostics, uncalledMain).visitExpr(*program.main->body);
}

} // namespace dtiger

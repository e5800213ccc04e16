// A variable escapes when a function nested in its owner uses it. One traversal compares the
// function that contains each use with the variable's owner. A variable that does not escape needs
// no frame slot and can be allocated to a register. A bare attribute is a use of its `self`.
#include "dtiger/ast/Walk.h"
#include "dtiger/sema/Sema.h"

#include "llvm/ADT/STLExtras.h"

namespace dtiger {
namespace {

class EscapeAnalyzer {
public:
  EscapeAnalyzer(FunctionDecl &function, Program &program) : function(function), program(program) {}

  void analyzeFunction() {
    if (function.self)
      localVariables.push_back(function.self);
    llvm::append_range(localVariables, function.params);
    visitExpr(*function.body);
    llvm::erase_if(localVariables, [](const VarDecl *variable) { return !variable->isEscaping(); });
    function.escapingVars = program.arena.copyArray<const VarDecl *>(localVariables);
  }

private:
  void visitExpr(const Expr &expr) {
    program.hasFunctionValues |= expr.type->isFunction();
    if (const auto *use = llvm::dyn_cast<VarExpr>(&expr))
      if (VarDecl *variable = use->self ? use->self : use->decl;
          variable && variable->owner != &function && !variable->isEscaping())
        variable->escapingUse = use;
    forEachChild(
        expr, [this](Expr &child) { visitExpr(child); }, [this](Decl &decl) { visitDecl(decl); });
  }

  void visitDecl(Decl &decl) {
    if (auto *variable = llvm::dyn_cast<VarDecl>(&decl)) {
      localVariables.push_back(variable);
      if (variable->init)
        visitExpr(*variable->init);
    }
    forEachDeclaredFunction(decl, [this](FunctionDecl &nestedFunction) {
      if (nestedFunction.body)
        EscapeAnalyzer(nestedFunction, program).analyzeFunction();
    });
  }

  FunctionDecl &function;
  Program &program;
  llvm::SmallVector<const VarDecl *, 16> localVariables;
};

} // namespace

void findEscapes(Program &program) { EscapeAnalyzer(*program.main, program).analyzeFunction(); }

} // namespace dtiger

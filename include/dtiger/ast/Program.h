// A whole program: its AST, and the arena and symbols that the AST points into.
#pragma once

#include "dtiger/ast/Expr.h"
#include "dtiger/support/Arena.h"
#include "dtiger/support/Dialect.h"

#include "llvm/ADT/DenseSet.h"

#include <memory>
#include <vector>

namespace dtiger {

/// What error recovery may have parsed incorrectly. The binder suppresses the cascading diagnostics
/// that could result from it.
struct RecoveryInfo {
  /// An import or the name of a declaration is missing, so any name may have been declared.
  bool hasMissingDeclarations = false;
  /// Error recovery inferred the source range of a loop, function or `let`.
  bool hasRepairedScopes = false;
  /// The indices of symbols whose declaration may have been skipped or parsed in the wrong scope.
  llvm::DenseSet<uint32_t> invalidSymbols;
};

/// Implemented by the parser and called by the binder, which decides which imports require a new
/// instance of a file.
class ImportLoader {
public:
  virtual ~ImportLoader() = default;
  /// Parses the file of `import` again, with new source locations, and returns its declarations.
  /// If that exceeds a limit, reports an error and returns an empty list. Interns no new symbols.
  virtual llvm::ArrayRef<Decl *> instantiateImport(const ImportDecl &import) = 0;
};

struct Program {
  /// Creates the constructor of the class whose name is at `range`.
  FunctionDecl *createConstructor(SourceRange range) {
    auto *constructor = arena.create<FunctionDecl>(
        range, Identifier{symbols.internSymbol("new"), range}, llvm::ArrayRef<VarDecl *>(), nullptr,
        arena.create<SeqExpr>(range, llvm::ArrayRef<Expr *>()));
    constructor->role = FunctionDecl::Role::Constructor;
    constructor->body->type = &voidType;
    return constructor;
  }

  Arena arena;
  SymbolInterner symbols;
  /// The implicit function whose body is the program; never null once parsed. A program of only
  /// declarations becomes `let ... in _main() end`, or has an empty body if there is no `_main`.
  FunctionDecl *main = nullptr;
  /// Binder. `main`, then every other function of any role and every primitive, in source order.
  std::vector<FunctionDecl *> functions;
  /// Binder. Every class; a superclass precedes its subclasses. `Object` is included only if it is
  /// used.
  std::vector<const ClassType *> classes;
  RecoveryInfo recoveryInfo;
  Dialect dialect = Dialect::Standard;
  /// Whether the source is a list of declarations rather than an expression.
  bool isDeclarationList = false;
  /// Escape analysis. Whether any expression has a function type.
  bool hasFunctionValues = false;
  /// Null if the program imports nothing.
  std::unique_ptr<ImportLoader> importLoader;
};

} // namespace dtiger

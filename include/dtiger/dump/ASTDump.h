// --dump-ast, as Tiger source or as a DOT graph. The AST must contain no errors. In a `functions`
// list, `main` selects the whole program. Imports are expanded only after name binding.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/dump/DumpFormat.h"
#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/Dialect.h"
#include "dtiger/support/SourceManager.h"

#include "llvm/Support/raw_ostream.h"

#include <optional>
#include <string>

namespace dtiger {

struct PrintingPolicy {
  /// Print bindings, escapes and mangled names. Requires escape analysis.
  bool showAnnotations = false;
  /// Print inferred types. Requires type checking.
  bool showTypes = false;
};

struct ASTDumpOptions {
  DumpFormat format = DumpFormat::Text;
  PrintingPolicy policy;
  std::optional<std::string> functionName; ///< The value of --function.
  Dialect dialect = Dialect::Standard;
  bool isBound = false; ///< Whether name binding has already run on the program.
};

/// Prints the functions of `program` that `options` selects. Runs name binding first if that is
/// required to expand imports or to resolve `options.functionName`.
void dumpAST(Program &program, const ASTDumpOptions &options, Diagnostics &diagnostics,
             llvm::raw_ostream &out);

/// Prints `functions` as equivalent Tiger source. Parsing and printing the output reproduces it.
void printAST(const FunctionDecl &main, llvm::ArrayRef<const FunctionDecl *> functions,
              PrintingPolicy policy, const SourceManager &sources, llvm::raw_ostream &out);

/// Prints the ASTs of `functions` as one DOT graph.
void printASTGraph(llvm::ArrayRef<const FunctionDecl *> functions, PrintingPolicy policy,
                   const SourceManager &sources, llvm::raw_ostream &out);

} // namespace dtiger

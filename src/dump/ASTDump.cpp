// Selects the functions of --dump-ast and dispatches to the printer for the output format.
#include "dtiger/dump/ASTDump.h"

#include "dtiger/dump/FunctionFilter.h"
#include "dtiger/sema/Sema.h"

#include <vector>

namespace dtiger {

void dumpAST(Program &program, const ASTDumpOptions &options, Diagnostics &diagnostics,
             llvm::raw_ostream &out) {
  std::vector<const FunctionDecl *> functions{program.main};
  // The binder expands imports and names the functions. Its diagnostics are discarded, because the
  // command line did not request name binding.
  if (!options.isBound && (options.functionName || program.importLoader)) {
    Diagnostics ignoredDiagnostics(diagnostics.getSourceManager());
    bindNames(program, options.dialect, ignoredDiagnostics);
    if (diagnostics.hasErrors()) // Import expansion exceeded a limit.
      return;
  }
  if (options.functionName) {
    functions = findFunctions(program, *options.functionName, diagnostics);
    if (functions.empty())
      return;
  }
  if (options.format == DumpFormat::Dot)
    printASTGraph(functions, options.policy, diagnostics.getSourceManager(), out);
  else
    printAST(*program.main, functions, options.policy, diagnostics.getSourceManager(), out);
}

} // namespace dtiger

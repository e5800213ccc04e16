// Fuzzes the whole front end: semantic analysis must handle any AST that error recovery produces,
// and the IR for every accepted program must pass LLVM's verifier.
#include "Input.h"

#include "dtiger/dump/ASTDump.h"
#include "dtiger/irgen/IRGen.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

using namespace dtiger;
using namespace dtiger::fuzz;

// The allocator in LLVM's headers poisons memory under AddressSanitizer, and its copies inside
// LLVM's libraries, which are not instrumented, never unpoison it.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }

void dtiger::fuzz::testInput(llvm::StringRef text, const ParseOptions &options) {
  CompiledInput input(text, options, FrontendPhase::FindEscapes);
  Program &program = input.getProgram();
  input.validateDiagnostics();
  if (input.getDiagnostics().hasErrors())
    return;

  PrintingPolicy policy{.showAnnotations = true, .showTypes = true};
  printAST(*program.main, {program.main}, policy, input.getSourceManager(), llvm::nulls());
  printASTGraph({program.main}, policy, input.getSourceManager(), llvm::nulls());
  for (bool forOptimizer : {false, true}) {
    llvm::LLVMContext context;
    llvm::Module module("fuzz.tig", context);
    IROptions irOptions;
    irOptions.forOptimizer = forOptimizer;
    generateIR(program, input.getSourceManager(), irOptions, module);
    if (llvm::Error error = verifyIR(module))
      llvm::reportFatalInternalError(std::move(error));
  }
}

// Fuzzes the lexer, the parser and error recovery. They must not crash, the fast and the recovering
// parser must produce the same AST, and dumping then parsing a valid program must be idempotent.
#include "Input.h"

#include "dtiger/dump/ASTDump.h"
#include "dtiger/parse/Lexer.h"

using namespace dtiger;
using namespace dtiger::fuzz;

namespace {

std::string formatAST(const CompiledInput &input) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printAST(*input.getProgram().main, {input.getProgram().main}, {}, input.getSourceManager(), out);
  return text;
}

} // namespace

void dtiger::fuzz::testInput(llvm::StringRef text, const ParseOptions &options) {
  CompiledInput input(text, options, FrontendPhase::Parse);
  input.validateDiagnostics();
  if (input.getDiagnostics().hasErrors())
    return;

  requireProperty(
      !hasLexicalError(input.getSourceManager().getFiles().front().getText(), options.dialect),
      "a lexical error was not reported");
  std::string expectedDump = formatAST(input);

  requireProperty(formatAST(CompiledInput(expectedDump, options, FrontendPhase::Parse)) ==
                      expectedDump,
                  "the AST dump is not idempotent");
  ParseOptions traceOptions = options;
  // Tracing selects the recovering parser.
  traceOptions.lexerTrace = traceOptions.parserTrace = &llvm::nulls();
  CompiledInput recovered(text, traceOptions, FrontendPhase::Parse);
  requireProperty(!recovered.getDiagnostics().hasErrors() && formatAST(recovered) == expectedDump,
                  "the fast and the recovering parser produce different results");
}

// Fuzzes the formatter. It must accept exactly the files that the parser accepts, keep their tokens
// and comments, and be idempotent.
#include "Input.h"

#include "dtiger/format/Format.h"
#include "dtiger/parse/Lexer.h"

using namespace dtiger;
using namespace dtiger::fuzz;

namespace {

/// Returns the tokens of `source`, and its comments without spaces and tabs.
std::vector<std::string> getLexemes(llvm::StringRef source, Dialect dialect) {
  const SourceFile file("fuzz.tig", llvm::MemoryBuffer::getMemBufferCopy(source));
  Lexer lexer(file.getText(), dialect);
  std::vector<std::string> lexemes;
  while (true) {
    while (std::optional<llvm::StringRef> comment = lexer.lexComment())
      std::erase_if(lexemes.emplace_back(*comment), [](char c) { return c == ' ' || c == '\t'; });
    const Token token = lexer.lexToken();
    if (token.kind == TokenKind::EndOfFile)
      return lexemes;
    lexemes.emplace_back(token.getText(file.getText()));
  }
}

} // namespace

void dtiger::fuzz::testInput(llvm::StringRef text, const ParseOptions &options) {
  const std::optional<std::string> formatted = formatSource(text, options.dialect);
  CompiledInput input(text, options, FrontendPhase::Parse);
  requireProperty(formatted.has_value() != input.getDiagnostics().hasErrors(),
                  "the formatter and the parser accept different inputs");
  if (!formatted)
    return;
  requireProperty(getLexemes(*formatted, options.dialect) == getLexemes(text, options.dialect),
                  "formatting changes the tokens or the comments");
  requireProperty(formatSource(*formatted, options.dialect) == formatted,
                  "formatting is not idempotent");
}

// Sequences the formatter's stages. The compiler's parser runs first, so that both programs accept
// the same files and report the same errors.
#include "dtiger/format/Format.h"

#include "Printer.h"
#include "Style.h"

#include "dtiger/parse/Parse.h"

namespace dtiger {

std::string formatParsedFile(const SourceFile &file, Dialect dialect) {
  const SyntaxTree tree(file.getText(), dialect);
  const format::Trivia trivia(tree);
  std::string output = file.getContents().drop_back(file.getText().size()).str(); // The BOM.
  format::printTokens(tree, trivia, format::computeBreakRules(tree, trivia), output);
  return output;
}

std::optional<std::string> formatFile(const SourceFile &file, Dialect dialect,
                                      SourceManager &sources, Diagnostics &diagnostics) {
  ParseOptions options;
  options.dialect = dialect;
  options.followsImports = false;
  parseProgram(file, options, sources, diagnostics);
  if (diagnostics.hasErrors())
    return std::nullopt;
  return formatParsedFile(file, dialect);
}

std::optional<std::string> formatSource(llvm::StringRef source, Dialect dialect) {
  SourceManager sources;
  Diagnostics diagnostics(sources, {.errorLimit = 1});
  return formatFile(sources.addFile("<source>", llvm::MemoryBuffer::getMemBufferCopy(source)),
                    dialect, sources, diagnostics);
}

} // namespace dtiger

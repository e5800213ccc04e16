// The parser actions come from a Recognizer on the same parse tables, because Bison's own trace is
// enabled by a global variable and slows every parse.
#include "Trace.h"

#include "Recognizer.h"

#include "dtiger/support/Printable.h"

#include "llvm/Support/raw_ostream.h"

#include <utility>

namespace dtiger {
namespace {

constexpr const char *kindNames[] = {
#define TOKEN(name, text) #name,
#include "dtiger/parse/Token.def"
};

void printToken(FileView view, Token token, llvm::raw_ostream &out) {
  unsigned line = view.file->getLineNumber(token.begin);
  out << escapeUnprintable(view.file->getPath()) << ':' << line << ':'
      << token.begin - view.file->getLineStart(line) + 1 << ": "
      << kindNames[std::to_underlying(token.kind)];
  if (token.begin != token.end)
    out << ' ' << escapeUnprintable(view.getText(token));
  out << '\n';
}

} // namespace

void traceTokens(FileView view, llvm::ArrayRef<Token> tokens, llvm::raw_ostream &out) {
  for (Token token : tokens)
    printToken(view, token, out);
}

void traceParser(FileView view, llvm::ArrayRef<Token> tokens, bool isImport,
                 llvm::raw_ostream &out) {
  ParseStack stack;
  Recognizer parser(stack);
  if (isImport)
    parser.consumeToken(TokenKind::StartOfImport);
  for (Token token : tokens) {
    parser.consumeToken(token.kind, &out);
    parser.commitStack();
    out << "shift  ";
    printToken(view, token, out);
  }
}

} // namespace dtiger

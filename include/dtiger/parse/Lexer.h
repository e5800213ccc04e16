// Splits source text into tokens, without diagnostics or recovery. A lexical error becomes an
// `Invalid` token, which `lexAndReportErrors` diagnoses.
#pragma once

#include "dtiger/parse/Token.h"
#include "dtiger/support/Dialect.h"

#include <array>
#include <optional>

namespace dtiger {

class Lexer {
public:
  /// `text` must be NUL-terminated. A leading shebang line (`#!`) is skipped.
  Lexer(llvm::StringRef text, Dialect dialect);

  /// Returns the next token, or `EndOfFile` on every call after the last. An `Invalid` token is an
  /// unterminated comment, a malformed string, an integer that overflows, an identifier that starts
  /// with `_`, or one invalid byte.
  Token lexToken();
  /// Returns the next comment that precedes the next token, or `std::nullopt` if there is none.
  std::optional<llvm::StringRef> lexComment();
  /// Continues lexing at `offset`, as if the last token had been of `kind`.
  void resumeAtOffset(uint32_t offset, TokenKind kind) {
    cursor = text.begin() + offset;
    previousKinds[0] = kind;
  }

private:
  Token scanToken();
  TokenKind scanPunctuator();
  TokenKind scanIdentifier();
  TokenKind scanInteger();
  TokenKind scanString();
  bool skipComment();
  bool isKeywordInContext(TokenKind keyword) const;
  bool isAtTypeNameOfNew() const;

  llvm::StringRef text;
  const char *cursor;
  Dialect dialect;
  /// The most recent token first. A declaration may start the file, as it may follow `let`.
  std::array<TokenKind, 3> previousKinds{TokenKind::Let, TokenKind::Let, TokenKind::Let};
};

/// `text` must be NUL-terminated.
bool hasLexicalError(llvm::StringRef text, Dialect dialect);

} // namespace dtiger

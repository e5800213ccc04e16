// The token buffer of error recovery, and predicates on token kinds.
#pragma once

#include "FileView.h"

#include "llvm/ADT/STLExtras.h"

#include <vector>

namespace dtiger {

/// The tokens of a file, with access to their text and source positions.
struct TokenList {
  TokenKind getKind(size_t index) const { return tokens[index].kind; }
  llvm::StringRef getText(size_t index) const { return view.getText(tokens[index]); }
  SourceRange getRange(size_t index) const { return view.getRange(tokens[index]); }
  bool startsLine(size_t index) const {
    return index == 0 || view.file->getLineNumber(tokens[index - 1].end) !=
                             view.file->getLineNumber(tokens[index].begin);
  }

  FileView view;
  std::vector<Token> tokens;
};

/// Returns the opening delimiter that matches `kind`, or `Invalid` if there is none.
inline TokenKind getOpeningDelimiter(TokenKind kind) {
  using enum TokenKind;
  if (kind == RightParen)
    return LeftParen;
  if (kind == RightBracket)
    return LeftBracket;
  if (kind == RightBrace)
    return LeftBrace;
  return kind == End ? Let : Invalid;
}
inline bool isClosingDelimiter(TokenKind kind) {
  return getOpeningDelimiter(kind) != TokenKind::Invalid;
}
inline bool isOpeningDelimiter(TokenKind kind) {
  using enum TokenKind;
  return kind == LeftParen || kind == LeftBracket || kind == LeftBrace || kind == Let;
}
inline bool startsDeclaration(TokenKind kind) {
  using enum TokenKind;
  return llvm::is_contained({Var, Type, Function, Primitive, Import, Class, Method}, kind);
}

} // namespace dtiger

// A token stores a kind and a byte range of its file. The parser decodes identifiers and literals
// from the source text.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace dtiger {

enum class TokenKind : uint8_t {
#define TOKEN(name, text) name,
#include "dtiger/parse/Token.def"
};

/// Returns the description of `kind` for diagnostics, such as "'then'" or "a name".
llvm::StringRef getTokenDescription(TokenKind kind);
/// Returns the spelling of a keyword or punctuator, or an empty string for any other `kind`.
llvm::StringRef getTokenSpelling(TokenKind kind);

bool canEndExpression(TokenKind kind);
inline bool isContextualKeyword(TokenKind kind) {
  return kind >= TokenKind::Import && kind <= TokenKind::New;
}

enum class TokenState : uint8_t {
  Clean,
  Repaired,       ///< An error was reported at this token, and the repair is unambiguous.
  ContainsErrors, ///< An error was reported at this token, and the repair is uncertain.
};

struct Token {
  llvm::StringRef getText(llvm::StringRef source) const { return source.slice(begin, end); }

  uint32_t begin;
  uint32_t end;
  TokenKind kind;
  TokenState state = TokenState::Clean;
};

} // namespace dtiger

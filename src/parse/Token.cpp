// The descriptions, spellings and properties of the token kinds.
#include "dtiger/parse/Token.h"

#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace dtiger {

llvm::StringRef getTokenDescription(TokenKind kind) {
  static constexpr const char *descriptions[] = {
#define TOKEN(name, text) text,
#include "dtiger/parse/Token.def"
  };
  return descriptions[std::to_underlying(kind)];
}

llvm::StringRef getTokenSpelling(TokenKind kind) {
  llvm::StringRef description = getTokenDescription(kind);
  return description.starts_with("'") ? description.trim('\'') : "";
}

bool canEndExpression(TokenKind kind) {
  using enum TokenKind;
  return llvm::is_contained({Identifier, Integer, String, MissingExpr, Nil, Break, End, RightParen,
                             RightBracket, RightBrace},
                            kind);
}

} // namespace dtiger

// The values of integer and string literals. The lexer validates with the same code that the
// parser decodes with.
#pragma once

#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/Dialect.h"

namespace dtiger {

/// Returns `std::nullopt` if the value of `digits` overflows `int32_t`.
std::optional<int32_t> decodeInteger(llvm::StringRef digits);

struct EscapeSequence {
  size_t length;               ///< Includes the backslash.
  std::optional<char> byte;    ///< Empty for a line continuation or an invalid escape.
  std::optional<DiagID> error; ///< Takes the text of the escape as its argument.
};

/// Decodes the escape sequence at the start of `text`, which must be a backslash.
EscapeSequence decodeEscape(llvm::StringRef text, Dialect dialect);

/// Returns the value of `literal`, which must be valid and include its quotes.
std::string decodeString(llvm::StringRef literal, Dialect dialect);

/// Whether `c` is whitespace in Tiger, which unlike C excludes the vertical tab.
inline bool isWhitespace(char c) {
  return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
}
inline bool isLineEnd(char c) { return c == '\n' || c == '\r'; }

} // namespace dtiger

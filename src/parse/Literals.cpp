// Decodes integer literals and the escape sequences of string literals.
#include "Literals.h"

#include "dtiger/support/Printable.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>

namespace dtiger {
namespace {

EscapeSequence createValidEscape(size_t length, unsigned byte) {
  return {length, static_cast<char>(byte), {}};
}
EscapeSequence createInvalidEscape(size_t length, DiagID error) { return {length, {}, error}; }

/// Decodes `\ddd` or `\xHH`: `prefixLength` characters and then digits, four characters in total.
EscapeSequence decodeNumericEscape(llvm::StringRef text, size_t prefixLength, unsigned radix,
                                   DiagID error) {
  constexpr size_t length = 4;
  llvm::StringRef digits =
      text.slice(prefixLength, length).take_while(radix == 16 ? llvm::isHexDigit : llvm::isDigit);
  uint8_t value = 0;
  if (prefixLength + digits.size() < length || digits.getAsInteger(radix, value))
    return createInvalidEscape(prefixLength + digits.size(), error);
  return createValidEscape(length, value);
}

EscapeSequence decodeControlEscape(llvm::StringRef text) {
  char letter = text.size() > 2 ? llvm::toUpper(text[2]) : '\0';
  if (letter == '?')
    return createValidEscape(3, 127);
  return letter >= '@' && letter <= '_' ? createValidEscape(3, letter - '@')
                                        : createInvalidEscape(2, DiagID::BadControlEscape);
}

} // namespace

std::optional<int32_t> decodeInteger(llvm::StringRef digits) {
  int32_t value = 0;
  if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc())
    return std::nullopt;
  return value;
}

EscapeSequence decodeEscape(llvm::StringRef text, Dialect dialect) {
  if (text.size() < 2)
    return createInvalidEscape(1, DiagID::UnknownEscape);
  char first = text[1];
  if (size_t escapeIndex = llvm::StringRef("abfnrtv\"\\").find(first);
      escapeIndex != llvm::StringRef::npos)
    return createValidEscape(2, "\a\b\f\n\r\t\v\"\\"[escapeIndex]);
  if (first == '^')
    return decodeControlEscape(text);
  if (first == 'x')
    return decodeNumericEscape(text, 2, 16, DiagID::BadHexEscape);
  if (llvm::isDigit(first))
    return dialect == Dialect::Epita ? decodeNumericEscape(text, 1, 8, DiagID::BadOctalEscape)
                                     : decodeNumericEscape(text, 1, 10, DiagID::BadDecimalEscape);
  if (isWhitespace(first)) {
    size_t length = 1 + text.drop_front().take_while(isWhitespace).size();
    return text.drop_front(length).starts_with("\\") ? EscapeSequence{length + 1, {}, {}}
                                                     : createInvalidEscape(1, DiagID::UnclosedGap);
  }
  return createInvalidEscape(1 + getFirstGlyph(text.drop_front()).byteCount, DiagID::UnknownEscape);
}

std::string decodeString(llvm::StringRef literal, Dialect dialect) {
  std::string bytes;
  for (llvm::StringRef remaining = literal.drop_front().drop_back(); !remaining.empty();) {
    size_t length = 1;
    if (remaining.front() == '\\') {
      EscapeSequence escape = decodeEscape(remaining, dialect);
      length = escape.length;
      if (escape.byte)
        bytes += *escape.byte;
    } else if (!remaining.starts_with("\r\n")) {
      bytes += remaining.front() == '\r' ? '\n' : remaining.front();
    }
    remaining = remaining.drop_front(length);
  }
  return bytes;
}

} // namespace dtiger

// The lexer dispatches on the first byte of each token. The NUL terminator is a sentinel, so most
// loops need no bounds check.
#include "dtiger/parse/Lexer.h"

#include "Literals.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace dtiger {
namespace {

using enum TokenKind;

bool isIdentifierChar(char c) { return llvm::isAlnum(c) || c == '_'; }
bool canBeIdentifier(TokenKind kind) { return kind == Identifier || isContextualKeyword(kind); }

} // namespace

Lexer::Lexer(llvm::StringRef text, Dialect dialect)
    : text(text),
      cursor(text.starts_with("#!") ? text.drop_until(isLineEnd).begin() : text.begin()),
      dialect(dialect) {}

Token Lexer::lexToken() {
  Token token = scanToken();
  if (isContextualKeyword(token.kind) && dialect != Dialect::Epita &&
      !isKeywordInContext(token.kind))
    token.kind = Identifier;
  previousKinds = {token.kind, previousKinds[0], previousKinds[1]};
  return token;
}

/// Whether the contextual `keyword` that was just scanned is a keyword rather than an identifier.
bool Lexer::isKeywordInContext(TokenKind keyword) const {
  auto [previous, secondPrevious, thirdPrevious] = previousKinds;
  TokenKind next = Lexer(*this).scanToken().kind;
  // A declaration follows `let` or another declaration, whose last token can end an expression.
  bool canStartDeclaration = previous == Let || canEndExpression(previous);
  // No two identifiers are valid after these tokens either. A keyword gets a better diagnostic.
  bool followsSeparator = llvm::is_contained({Semicolon, Comma, In}, previous);
  if (keyword == Import)
    return canStartDeclaration && (next == String || next == Invalid);
  if (keyword == Primitive)
    return canStartDeclaration && canBeIdentifier(next);
  if (keyword == Method)
    return (canStartDeclaration || followsSeparator || previous == LeftBrace) &&
           canBeIdentifier(next);
  if (keyword == Extends)
    return previous == Identifier || (previous == Class && secondPrevious == Equal);
  if (keyword == New)
    return previous != Class && isAtTypeNameOfNew();
  if (previous == Equal && thirdPrevious == Type)
    return next == LeftBrace || next == Extends;
  return (canStartDeclaration || followsSeparator) && canBeIdentifier(next);
}

/// Whether the next token is an identifier that starts neither a declaration nor a member.
bool Lexer::isAtTypeNameOfNew() const {
  Lexer lookahead = *this;
  TokenKind first = lookahead.scanToken().kind;
  if (!isContextualKeyword(first))
    return first == Identifier;
  TokenKind second = lookahead.scanToken().kind;
  if (!canBeIdentifier(second))
    return first != Import || second != String;
  TokenKind third = lookahead.scanToken().kind;
  if (first == Class)
    return third != LeftBrace && third != Extends;
  return (first != Primitive && first != Method) || third != LeftParen;
}

Token Lexer::scanToken() {
  auto getOffset = [this] { return static_cast<uint32_t>(cursor - text.begin()); };
  while (true) {
    while (isWhitespace(*cursor))
      ++cursor;
    uint32_t begin = getOffset();
    TokenKind kind = Invalid;
    if (llvm::isAlpha(*cursor) || *cursor == '_')
      kind = scanIdentifier();
    else if (llvm::isDigit(*cursor))
      kind = scanInteger();
    else if (cursor[0] != '/' || cursor[1] != '*')
      kind = scanPunctuator();
    else if (skipComment())
      continue;
    return {begin, getOffset(), kind};
  }
}

TokenKind Lexer::scanPunctuator() {
  auto consumeCharIf = [this](char expected) {
    bool matches = *cursor == expected;
    cursor += matches;
    return matches;
  };
  if (cursor == text.end())
    return EndOfFile;
  switch (*cursor++) {
  case '(': return LeftParen;
  case ')': return RightParen;
  case '[': return LeftBracket;
  case ']': return RightBracket;
  case '{': return LeftBrace;
  case '}': return RightBrace;
  case ',': return Comma;
  case ';': return Semicolon;
  case '.': return Dot;
  case '+': return Plus;
  case '-': return consumeCharIf('>') ? Arrow : Minus;
  case '*': return Star;
  case '/': return Slash;
  case '=': return Equal;
  case '&': return And;
  case '|': return Or;
  case ':': return consumeCharIf('=') ? Assign : Colon;
  case '>': return consumeCharIf('=') ? GreaterEqual : Greater;
  case '<': return consumeCharIf('=') ? LessEqual : (consumeCharIf('>') ? NotEqual : Less);
  case '"': return scanString();
  default: return Invalid;
  }
}

TokenKind Lexer::scanIdentifier() {
  const char *begin = cursor;
  while (isIdentifierChar(*cursor))
    ++cursor;
  llvm::StringRef identifier(begin, cursor - begin);
  if (*begin == '_')
    return identifier == "_main" ? Identifier : Invalid;
  return llvm::StringSwitch<TokenKind>(identifier)
#define KEYWORD(name, text) .Case(text, name)
#include "dtiger/parse/Token.def"
      .Case("import", Import)
      .Case("primitive", Primitive)
      .Case("class", Class)
      .Case("extends", Extends)
      .Case("method", Method)
      .Case("new", New)
      .Default(Identifier);
}

TokenKind Lexer::scanInteger() {
  const char *begin = cursor;
  while (llvm::isDigit(*cursor))
    ++cursor;
  llvm::StringRef digits(begin, cursor - begin);
  return digits.size() < 10 || decodeInteger(digits) ? Integer : Invalid;
}

TokenKind Lexer::scanString() {
  TokenKind kind = String;
  while (cursor != text.end()) {
    if (*cursor == '\\') {
      EscapeSequence escape = decodeEscape(text.drop_front(cursor - text.begin()), dialect);
      cursor += escape.length;
      if (escape.error)
        kind = Invalid;
    } else if (*cursor++ == '"') {
      return kind;
    }
  }
  return Invalid;
}

std::optional<llvm::StringRef> Lexer::lexComment() {
  while (isWhitespace(*cursor))
    ++cursor;
  const char *begin = cursor;
  if (cursor[0] == '/' && cursor[1] == '*' && skipComment())
    return llvm::StringRef(begin, cursor - begin);
  cursor = begin;
  return std::nullopt;
}

bool Lexer::skipComment() {
  size_t depth = 0;
  do {
    if (cursor == text.end())
      return false;
    if (cursor[0] == '/' && cursor[1] == '*') {
      ++depth;
      cursor += 2;
    } else if (cursor[0] == '*' && cursor[1] == '/') {
      --depth;
      cursor += 2;
    } else {
      ++cursor;
    }
  } while (depth != 0);
  return true;
}

bool hasLexicalError(llvm::StringRef text, Dialect dialect) {
  Lexer lexer(text, dialect);
  for (Token token = lexer.lexToken(); token.kind != EndOfFile; token = lexer.lexToken())
    if (token.kind == Invalid)
      return true;
  return false;
}

} // namespace dtiger

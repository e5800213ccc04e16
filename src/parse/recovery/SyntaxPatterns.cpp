// Each pattern is matched on the tokens around the error. Line breaks and indentation resolve
// ambiguities, and a match that is still uncertain is left to the search for a single-token repair.
#include "recovery/SyntaxPatterns.h"

#include "llvm/ADT/STLExtras.h"

namespace dtiger {
namespace {

using enum TokenKind;

/// Returns the index of the first token at or after `begin` that is not in nested delimiters and is
/// a closing delimiter, the end of the file, or a match for `predicate`.
size_t findUnnestedToken(const TokenList &tokenList, size_t begin,
                         llvm::function_ref<bool(TokenKind)> predicate) {
  size_t depth = 0;
  size_t index = begin;
  for (; tokenList.getKind(index) != EndOfFile; ++index) {
    TokenKind kind = tokenList.getKind(index);
    if (depth == 0 && (isClosingDelimiter(kind) || predicate(kind)))
      break;
    depth += isOpeningDelimiter(kind);
    depth -= isClosingDelimiter(kind);
  }
  return index;
}

size_t findUnmatchedDelimiter(const TokenList &tokenList, size_t begin) {
  return findUnnestedToken(tokenList, begin, [](TokenKind) { return false; });
}

unsigned getColumn(const TokenList &tokenList, size_t index) {
  const SourceFile &file = *tokenList.view.file;
  uint32_t offset = tokenList.tokens[index].begin;
  return offset - file.getLineStart(file.getLineNumber(offset));
}

/// Whether the tokens starting at `start` are a statement, rather than the rest of the declaration
/// before them or a declaration with a missing keyword.
bool isStatementAfterDeclarations(const TokenList &tokenList, size_t start) {
  size_t declarationIndex = 0;
  for (size_t index = 0; index < start && startsDeclaration(tokenList.getKind(index));
       index = findUnnestedToken(tokenList, index + 1, startsDeclaration))
    declarationIndex = index;

  // A later `_main` indicates that the program is a declaration list.
  for (size_t index = start; tokenList.getKind(index) != EndOfFile; ++index)
    if (tokenList.getKind(index) == Function && tokenList.getText(index + 1) == "_main" &&
        tokenList.getKind(start) == Identifier)
      return false;
  if (tokenList.getKind(start) == Identifier && tokenList.getKind(start + 1) == LeftParen) {
    size_t closingIndex = findUnmatchedDelimiter(tokenList, start + 2);
    if (tokenList.getKind(closingIndex) != RightParen ||
        llvm::is_contained({Equal, Colon}, tokenList.getKind(closingIndex + 1)))
      return false;
  }
  if (tokenList.startsLine(start) &&
      getColumn(tokenList, start) <= getColumn(tokenList, declarationIndex))
    return true;
  if (tokenList.getKind(declarationIndex) == Function)
    return false;
  return tokenList.getKind(declarationIndex) != Var || tokenList.getKind(start - 1) == Semicolon ||
         !llvm::is_contained({Identifier, LeftParen}, tokenList.getKind(start)) ||
         (tokenList.getKind(start) == Identifier && tokenList.getText(start).starts_with("print"));
}

} // namespace

bool isMissingTypeAnnotation(const TokenList &tokenList, const Recognizer &parser,
                             size_t errorIndex) {
  // Only after the name of a parameter or a field is `:` valid but `:=` is not.
  if (errorIndex == 0 || tokenList.getKind(errorIndex - 1) != Identifier ||
      !parser.acceptsToken(Colon) || parser.acceptsToken(Assign))
    return false;
  return llvm::is_contained({RightParen, RightBrace}, tokenList.getKind(errorIndex)) ||
         (tokenList.getKind(errorIndex) == Comma &&
          tokenList.getKind(errorIndex + 1) == Identifier);
}

std::optional<size_t> findArraySizeEnd(const TokenList &tokenList, size_t errorIndex) {
  if (errorIndex < 3 || tokenList.getKind(errorIndex) != LeftBracket)
    return std::nullopt;
  bool followsArray = tokenList.getKind(errorIndex - 1) == Array;
  if (!followsArray &&
      (tokenList.getKind(errorIndex - 3) != Array || tokenList.getKind(errorIndex - 2) != Of))
    return std::nullopt;
  size_t closingIndex = findUnnestedToken(tokenList, errorIndex + 1, startsDeclaration);
  if (tokenList.getKind(closingIndex) != RightBracket ||
      (followsArray && tokenList.getKind(closingIndex + 1) != Of))
    return std::nullopt;
  return closingIndex;
}

std::optional<size_t> findInlineArrowEnd(const TokenList &tokenList, const Recognizer &parser,
                                         size_t errorIndex) {
  const bool followsName = tokenList.getKind(errorIndex) == Arrow;
  if (errorIndex < 2 || (!followsName && !parser.acceptsToken(Identifier)))
    return std::nullopt;
  const size_t begin = errorIndex - followsName;
  if (tokenList.getKind(begin - 1) != Colon &&
      (tokenList.getKind(begin - 1) != Of || tokenList.getKind(begin - 2) != Array))
    return std::nullopt;
  auto isOutsideType = [](TokenKind kind) {
    return !llvm::is_contained({Identifier, Comma, Arrow, LeftParen}, kind);
  };
  bool hasArrow = false;
  for (size_t index = begin;; index += 2) {
    if (tokenList.getKind(index) == LeftParen) {
      index = findUnnestedToken(tokenList, index + 1, isOutsideType);
      if (tokenList.getKind(index) != RightParen)
        return std::nullopt;
    } else if (tokenList.getKind(index) != Identifier) {
      return std::nullopt;
    }
    if (tokenList.getKind(index + 1) != Arrow)
      return hasArrow ? std::optional(index + 1) : std::nullopt;
    hasArrow = true;
  }
}

std::optional<DiagID> classifyInvalidSuffix(const TokenList &tokenList, const Recognizer &parser,
                                            size_t errorIndex) {
  if (errorIndex < 2 || !parser.acceptsToken(Plus))
    return std::nullopt;
  const TokenKind kind = tokenList.getKind(errorIndex);
  const bool followsNew = tokenList.getKind(errorIndex - 2) == New;
  if (followsNew && kind == LeftParen && !tokenList.startsLine(errorIndex))
    return DiagID::NewWithArguments;
  if (!followsNew && tokenList.getKind(errorIndex - 1) != RightParen)
    return std::nullopt;
  if (kind == Dot && tokenList.getKind(errorIndex + 1) == Identifier)
    return DiagID::SuffixNeedsVariable;
  if (kind == LeftBracket &&
      tokenList.getKind(findUnmatchedDelimiter(tokenList, errorIndex + 1)) == RightBracket)
    return DiagID::SuffixNeedsVariable;
  return std::nullopt;
}

size_t findSuffixCallEnd(const TokenList &tokenList, size_t begin) {
  size_t index = begin;
  while (tokenList.getKind(index) == Dot && tokenList.getKind(index + 1) == Identifier)
    index += 2;
  return tokenList.getKind(index) == LeftParen ? findUnmatchedDelimiter(tokenList, index + 1) + 1
                                               : index;
}

bool startsStatement(TokenKind kind) {
  return llvm::is_contained({Identifier, LeftParen, If, While, For, Let}, kind);
}

std::optional<DiagID> classifyTopLevelError(const TokenList &tokenList, const Recognizer &parser,
                                            size_t errorIndex) {
  if (errorIndex == 0 || !parser.acceptsToken(EndOfFile))
    return std::nullopt;
  bool hasDeclarations = parser.acceptsToken(Var);
  TokenKind unmatchedKind = tokenList.getKind(findUnmatchedDelimiter(tokenList, errorIndex));
  if (tokenList.getKind(errorIndex) == In && hasDeclarations && unmatchedKind == End)
    return DiagID::MissingLet;

  bool hasSemicolon = tokenList.getKind(errorIndex) == Semicolon;
  size_t start = errorIndex + hasSemicolon;
  if (unmatchedKind != EndOfFile || tokenList.getKind(start) == EndOfFile)
    return std::nullopt;
  if (hasSemicolon && !hasDeclarations)
    return DiagID::TopLevelSequence;
  // Two adjacent identifiers are more likely a misspelt keyword and its operand.
  if (!startsStatement(tokenList.getKind(start)) ||
      (tokenList.getKind(start) == Identifier && tokenList.getKind(start + 1) == Identifier))
    return std::nullopt;
  if (hasDeclarations)
    return isStatementAfterDeclarations(tokenList, start)
               ? std::optional(DiagID::StatementAfterDeclarations)
               : std::nullopt;
  bool isAligned =
      tokenList.startsLine(start) && getColumn(tokenList, start) == getColumn(tokenList, 0);
  return isAligned ? std::optional(DiagID::TopLevelSequence) : std::nullopt;
}

} // namespace dtiger

// Selects the diagnostic, source range, notes and fix-it hint for each kind of repair.
#include "recovery/SyntaxDiagnostics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dtiger {

using enum TokenKind;

std::string SyntaxDiagnostics::describeToken(size_t index) const {
  constexpr size_t maxLength = 40;
  llvm::StringRef text = tokenList.getText(index);
  if (text.empty() && tokenList.getKind(index) == End) // Synthesized at the end of the file.
    return getTokenDescription(EndOfFile).str();
  if (text.empty() || text.size() > maxLength || tokenList.getKind(index) == String)
    return getTokenDescription(tokenList.getKind(index)).str();
  return "'" + text.str() + "'";
}

/// Returns the range at which to report a token missing before `index`: the token at `index`, or
/// the end of the previous token if `index` starts a line or is the end of the file.
SourceRange SyntaxDiagnostics::getInsertionRange(size_t index) const {
  if (index == 0 || (!tokenList.startsLine(index) && tokenList.getKind(index) != EndOfFile))
    return tokenList.getRange(index);
  SourceLoc end = tokenList.getRange(index - 1).end;
  return {end, end};
}

size_t SyntaxDiagnostics::getIndentation(size_t index) const {
  constexpr size_t maxIndentation = 200;
  const SourceFile &file = *tokenList.view.file;
  llvm::StringRef line = file.getLineText(file.getLineNumber(tokenList.tokens[index].begin))
                             .take_front(maxIndentation);
  return line.size() - line.ltrim(" \t").size();
}

/// Returns the nested opening delimiter between `openingIndex` and `end` that indentation suggests
/// is unclosed. Such a delimiter is matched with the outer closing delimiter, which starts a line
/// with less indentation than its own.
std::optional<size_t> SyntaxDiagnostics::findUnclosedDelimiterByIndentation(size_t openingIndex,
                                                                            size_t end) {
  if (!searchLimit.tryAddCandidates(end - openingIndex))
    return std::nullopt;
  std::vector<size_t> openDelimiters;
  for (size_t index = openingIndex + 1; index < end; ++index) {
    if (tokenList.getKind(index) == tokenList.getKind(openingIndex)) {
      openDelimiters.push_back(index);
    } else if (getOpeningDelimiter(tokenList.getKind(index)) == tokenList.getKind(openingIndex) &&
               !openDelimiters.empty()) {
      if (tokenList.startsLine(index) &&
          getIndentation(index) < getIndentation(openDelimiters.back()))
        return openDelimiters.back();
      openDelimiters.pop_back();
    }
  }
  return std::nullopt;
}

Diagnostic &SyntaxDiagnostics::reportExpectedToken(TokenKind expected, size_t index,
                                                   SourceRange range,
                                                   std::optional<size_t> openingIndex) {
  llvm::StringRef expectedDescription =
      expected == Plus ? "an operator" : getTokenDescription(expected);
  Diagnostic &diagnostic =
      diagnostics.report(DiagID::ExpectedToken, range, expectedDescription, describeToken(index));
  if (openingIndex && (isClosingDelimiter(expected) || expected == In)) {
    llvm::StringRef delimiterDescription = getTokenDescription(tokenList.getKind(*openingIndex));
    diagnostic.addNote(DiagID::ToMatch, tokenList.getRange(*openingIndex), delimiterDescription);
    if (std::optional<size_t> innerIndex = findUnclosedDelimiterByIndentation(*openingIndex, index);
        innerIndex && expected != In)
      diagnostic.addNote(DiagID::IndentationSuggests, tokenList.getRange(*innerIndex),
                         delimiterDescription);
  }
  return diagnostic;
}

Diagnostic &SyntaxDiagnostics::reportUnexpectedToken(size_t index,
                                                     std::optional<size_t> openingIndex) {
  TokenKind kind = tokenList.getKind(index);
  if (isClosingDelimiter(kind) &&
      (!openingIndex || tokenList.getKind(*openingIndex) != getOpeningDelimiter(kind)))
    return diagnostics.report(DiagID::UnmatchedCloser, tokenList.getRange(index),
                              getTokenDescription(kind),
                              getTokenDescription(getOpeningDelimiter(kind)));
  return diagnostics.report(DiagID::UnexpectedToken, tokenList.getRange(index),
                            describeToken(index));
}

void SyntaxDiagnostics::reportInsertion(const TokenRepair &repair,
                                        std::optional<size_t> openingIndex) {
  SourceRange insertionRange = getInsertionRange(repair.index);
  if (repair.token == Semicolon && tokenList.startsLine(repair.index)) {
    diagnostics.report(DiagID::MissingSemicolon, insertionRange)
        .addInsertion(insertionRange.begin, ";");
    return;
  }
  if (repair.index != 0 && llvm::is_contained({Semicolon, Plus, Comma}, repair.token) &&
      llvm::is_contained({"print", "print_int", "printi", "println", "not"},
                         tokenList.getText(repair.index - 1))) {
    diagnostics.report(DiagID::CallNeedsParentheses, insertionRange,
                       describeToken(repair.index - 1));
    return;
  }
  if (repair.token == Plus && tokenList.startsLine(repair.index)) {
    reportUnexpectedToken(repair.index, openingIndex);
    return;
  }
  Diagnostic &diagnostic =
      reportExpectedToken(repair.token, repair.index, insertionRange, openingIndex);
  llvm::StringRef text = getTokenSpelling(repair.token);
  bool isCertain = llvm::is_contained({Then, Do, In, To, Of}, repair.token) ||
                   (isClosingDelimiter(repair.token) && diagnostic.notes.size() == 1);
  if (!isCertain)
    return;
  if (!llvm::isAlpha(text.front()))
    diagnostic.addInsertion(insertionRange.begin, text);
  else
    diagnostic.addInsertion(insertionRange.begin, insertionRange.begin == insertionRange.end
                                                      ? " " + text.str()
                                                      : text.str() + " ");
}

void SyntaxDiagnostics::reportCommonError(DiagID diagnosticID, const TokenRepair &repair) {
  SourceRange range = tokenList.getRange(repair.index);
  std::string firstDescription = describeToken(repair.index);
  std::string secondDescription = repair.kind == TokenRepair::Delete
                                      ? describeToken(repair.index + 1)
                                      : getTokenDescription(repair.token).str();
  Diagnostic &diagnostic =
      diagnostics.report(diagnosticID, range, firstDescription, secondDescription);
  if (repair.isExact())
    diagnostic.addReplacement(
        range, repair.kind == TokenRepair::Delete ? "" : getTokenSpelling(repair.token));
}

void SyntaxDiagnostics::reportRepair(const TokenRepair &repair,
                                     std::optional<size_t> openingIndex) {
  if (repair.diagnosticID) {
    reportCommonError(*repair.diagnosticID, repair);
    return;
  }
  switch (repair.kind) {
  case TokenRepair::Insert: reportInsertion(repair, openingIndex); break;
  case TokenRepair::Delete: reportUnexpectedToken(repair.index, openingIndex); break;
  case TokenRepair::Replace:
    if (repair.token == Plus) // An operator is valid after any operand, so it is weak evidence.
      reportUnexpectedToken(repair.index, openingIndex);
    else
      reportExpectedToken(repair.token, repair.index, tokenList.getRange(repair.index),
                          openingIndex);
    break;
  case TokenRepair::Swap:
    diagnostics.report(
        DiagID::SwappedTokens,
        {tokenList.getRange(repair.index).begin, tokenList.getRange(repair.index + 1).end},
        describeToken(repair.index), describeToken(repair.index + 1));
    break;
  }
}

void SyntaxDiagnostics::reportUnrepairedError(size_t index, TokenKind expected,
                                              std::optional<size_t> openingIndex) {
  if (expected == EndOfFile)
    reportUnexpectedToken(index, openingIndex);
  else
    reportExpectedToken(expected, index,
                        tokenList.getKind(index) == EndOfFile ? getInsertionRange(index)
                                                              : tokenList.getRange(index),
                        openingIndex);
}

} // namespace dtiger

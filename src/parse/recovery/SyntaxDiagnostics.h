// Reports the repairs of error recovery as diagnostics.
#pragma once

#include "recovery/TokenList.h"
#include "recovery/TokenRepair.h"

#include "dtiger/support/TypoCorrection.h"

namespace dtiger {

class SyntaxDiagnostics {
public:
  SyntaxDiagnostics(const TokenList &tokenList, Diagnostics &diagnostics)
      : tokenList(tokenList), diagnostics(diagnostics) {}

  /// `openingIndex` is the index of the innermost unclosed bracket or `let` at `repair`.
  void reportRepair(const TokenRepair &repair, std::optional<size_t> openingIndex);
  /// Reports an error at `index` that has no single-token repair. `expected` is the first token of
  /// the shortest completion.
  void reportUnrepairedError(size_t index, TokenKind expected, std::optional<size_t> openingIndex);

private:
  std::string describeToken(size_t index) const;
  SourceRange getInsertionRange(size_t index) const;
  Diagnostic &reportExpectedToken(TokenKind expected, size_t index, SourceRange range,
                                  std::optional<size_t> openingIndex);
  Diagnostic &reportUnexpectedToken(size_t index, std::optional<size_t> openingIndex);
  void reportInsertion(const TokenRepair &repair, std::optional<size_t> openingIndex);
  void reportCommonError(DiagID diagnosticID, const TokenRepair &repair);
  size_t getIndentation(size_t index) const;
  std::optional<size_t> findUnclosedDelimiterByIndentation(size_t openingIndex, size_t end);

  const TokenList &tokenList;
  Diagnostics &diagnostics;
  TypoCorrectionLimit searchLimit;
};

} // namespace dtiger

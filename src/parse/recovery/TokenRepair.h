// A single-token edit that error recovery applies to repair a syntax error.
#pragma once

#include "dtiger/parse/Token.h"
#include "dtiger/support/Diagnostics.h"

#include "llvm/ADT/STLExtras.h"

namespace dtiger {

struct TokenRepair {
  enum Kind : uint8_t { Insert, Delete, Replace, Swap };

  /// Returns the index of the first token after the modified ones.
  size_t getResumeIndex() const { return index + (kind == Insert ? 0 : (kind == Swap ? 2 : 1)); }
  /// Whether the repair yields the intended program, rather than just a syntactically valid one.
  bool isExact() const {
    return diagnosticID && llvm::is_contained({DiagID::MisspeltKeyword, DiagID::TrailingSeparator,
                                               DiagID::SemicolonAfterDeclaration,
                                               DiagID::EqualForAssign, DiagID::AssignForEqual,
                                               DiagID::FunctionInClass, DiagID::ArrowForDot},
                                              *diagnosticID);
  }

  Kind kind;
  size_t index;                         ///< The token to modify, or to insert before.
  TokenKind token = TokenKind::Invalid; ///< The kind of the inserted or replacement token.
  /// Set for a common syntax error. Other repairs get a generic diagnostic.
  std::optional<DiagID> diagnosticID = std::nullopt;
};

} // namespace dtiger

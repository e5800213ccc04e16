// The interface between the style and the printer: for each token, when a line break precedes it,
// and how far the new line is indented. Tokens are identified by their indices.
#pragma once

#include <cstdint>

namespace dtiger::format {

enum class BreakKind : uint8_t {
  /// Only a comment on a line of its own causes a break.
  Never,
  /// Like `Never`, but a comment that ends a line stays there, as in `let /* c */`.
  AfterComment,
  /// Breaks unless the rule's range fits on one line. Rules that have the same range form one of
  /// Oppen's consistent blocks; ranges of two adjacent items form an inconsistent block.
  IfTooLong,
  /// Breaks only if the range starts too far right to be wrapped where it is.
  Hanging,
  /// Like `Hanging`, but also breaks if the range then fits on one line.
  HangingOrFitting,
  Always,
};

struct BreakRule {
  BreakKind kind = BreakKind::Never;
  bool hasSpace : 1 = false; ///< Whether a space replaces the break if it is not taken.
  /// If the break is not taken, rules that are anchored at this token use `firstToken` instead.
  bool forwardsAnchor : 1 = false;
  /// The new line starts `indent` columns right of the token `anchor`, which precedes this one.
  uint8_t indent = 0;
  /// Replaces `indent` for the comments before a closing token, which belong to the enclosed text.
  uint8_t commentIndent = 0;
  uint32_t anchor = 0;
  /// The inclusive range that `kind` tests. For a hanging break, it starts at this token.
  uint32_t firstToken = 0;
  uint32_t lastToken = 0;
};

} // namespace dtiger::format

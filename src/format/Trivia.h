// The source text between tokens, reduced to what formatting preserves: comments, their positions
// in their lines, blank lines, the shebang line and the line terminator.
#pragma once

#include "dtiger/parse/SyntaxTree.h"

namespace dtiger::format {

inline constexpr llvm::StringLiteral lineEndCharacters = "\r\n";

/// Returns the first LF, CRLF or CR in `text`, or an empty string.
llvm::StringRef findLineTerminator(llvm::StringRef text);
inline bool isMultiline(llvm::StringRef text) {
  return llvm::any_of(text, [](char c) { return c == '\n' || c == '\r'; });
}

enum class Separation : uint8_t { SameLine, NextLine, BlankLine };

struct Comment {
  llvm::StringRef text;
  Separation separation; ///< From the preceding token or comment.
};

/// The trivia before one token.
struct Gap {
  /// Whether one of `lineComments` starts a line.
  bool hasOwnLineComment() const {
    return llvm::any_of(lineComments, [](const Comment &comment) {
      return comment.separation != Separation::SameLine;
    });
  }

  llvm::ArrayRef<Comment> comments;
  /// The prefix of `comments` up to the last one that contains or precedes a line terminator.
  llvm::ArrayRef<Comment> lineComments;
  /// Whether a blank line follows `lineComments`, or the preceding token if there are none.
  bool hasBlankLine;
};

class Trivia {
public:
  explicit Trivia(const SyntaxTree &tree);

  Gap getGapBefore(uint32_t tokenIndex) const {
    const GapRecord &gap = gaps[gapIndices[tokenIndex]];
    const Comment *first = comments.data() + gap.firstComment;
    return {{first, gap.commentCount}, {first, gap.lineCommentCount}, gap.hasBlankLine};
  }

  /// Includes its own terminator, which must be LF even in a CRLF file for the kernel to run it.
  llvm::StringRef shebangLine;
  /// The first terminator outside tokens, comments and `shebangLine`, or else in the file, or LF.
  llvm::StringRef lineTerminator;

private:
  struct GapRecord {
    uint32_t firstComment = 0;
    uint32_t commentCount = 0;
    uint32_t lineCommentCount = 0;
    bool hasBlankLine = false;
  };

  /// `whitespace` contains a line terminator.
  Separation scanLineTerminators(llvm::StringRef whitespace);

  std::vector<Comment> comments;
  /// The gaps without comments share the first two records, indexed by `hasBlankLine`.
  std::vector<GapRecord> gaps{{.hasBlankLine = false}, {.hasBlankLine = true}};
  std::vector<uint32_t> gapIndices; ///< By token.
};

} // namespace dtiger::format

// Merges the sorted tokens and comments, and counts the line terminators between adjacent ones.
#include "Trivia.h"

namespace dtiger::format {

using llvm::StringRef;

StringRef findLineTerminator(StringRef text) {
  text = text.drop_until([](char c) { return c == '\n' || c == '\r'; });
  return text.take_front(text.starts_with("\r\n") ? 2 : 1);
}

Trivia::Trivia(const SyntaxTree &tree) {
  const char *cursor = tree.text.begin();
  if (tree.text.starts_with("#!")) {
    // The first gap includes the terminator, to detect a blank line after it.
    const StringRef terminator = findLineTerminator(tree.text);
    cursor = terminator.begin();
    shebangLine = tree.text.take_front(terminator.end() - tree.text.begin());
  }

  gapIndices.reserve(tree.tokens.size());
  for (const Token token : tree.tokens) {
    GapRecord gap{static_cast<uint32_t>(comments.size())};
    const StringRef tokenText = token.getText(tree.text);
    while (true) {
      const bool isComment = comments.size() < tree.comments.size() &&
                             tree.comments[comments.size()].begin() < tokenText.begin();
      const StringRef text = isComment ? tree.comments[comments.size()] : tokenText;
      const StringRef whitespace(cursor, text.begin() - cursor);
      const Separation separation =
          isMultiline(whitespace) ? scanLineTerminators(whitespace) : Separation::SameLine;
      cursor = text.end();
      // The output always ends in a line terminator.
      if (separation != Separation::SameLine ||
          (!isComment && token.kind == TokenKind::EndOfFile) ||
          (gap.commentCount != 0 && isMultiline(comments.back().text))) {
        gap.lineCommentCount = gap.commentCount;
        gap.hasBlankLine = separation == Separation::BlankLine;
      }
      if (!isComment)
        break;
      comments.push_back({text, separation});
      ++gap.commentCount;
    }
    gapIndices.push_back(gap.commentCount == 0 ? gap.hasBlankLine : gaps.size());
    if (gap.commentCount != 0)
      gaps.push_back(gap);
  }

  if (lineTerminator.empty())
    lineTerminator = findLineTerminator(tree.text);
  if (lineTerminator.empty())
    lineTerminator = "\n";
}

Separation Trivia::scanLineTerminators(StringRef whitespace) {
  const StringRef terminator = findLineTerminator(whitespace);
  const StringRef secondTerminator =
      findLineTerminator(whitespace.drop_front(terminator.end() - whitespace.begin()));
  if (lineTerminator.empty())
    lineTerminator = terminator.end() == shebangLine.end() ? secondTerminator : terminator;
  return secondTerminator.empty() ? Separation::NextLine : Separation::BlankLine;
}

} // namespace dtiger::format

// Oppen's pretty-printing algorithm, on an array of tokens instead of a stream. A break is taken if
// its block, with the text up to the next possible break, does not fit on the line. The width of a
// block is the difference of two offsets in the layout without breaks, in which a mandatory break
// is wider than any line. So each decision takes constant time.
//
// Aligned blocks drift to the right. A hanging break moves one back if it cannot be wrapped where
// it starts. To find the width that each block needs, a first pass lays the tokens out with at most
// `minWrapWidth` columns after each indentation.
#include "Printer.h"

#include "LineWriter.h"

#include "llvm/ADT/Sequence.h"

namespace dtiger::format {
namespace {

using enum BreakKind;
using llvm::StringRef;

/// A block of at most this width is moved to the left rather than wrapped.
constexpr int64_t minWrapWidth = 48;
/// Keeps the size of the output linear in the nesting depth.
constexpr int64_t maxIndentation = 80;
constexpr int64_t mandatoryBreakWidth = columnLimit + 1;

bool isOptional(BreakKind kind) { return kind != Never && kind != AfterComment; }
bool isHanging(BreakKind kind) { return kind == Hanging || kind == HangingOrFitting; }

/// Whether `token` is certain to have one line, and one column for each byte.
bool isAscii(Token token) { return token.kind != TokenKind::String; }

/// Whether the first comment of `gap` ends the line on which it starts.
bool isAlignable(const Gap &gap) {
  return !isMultiline(gap.lineComments.front().text) &&
         (gap.lineComments.size() == 1 || gap.lineComments[1].separation != Separation::SameLine);
}

/// The layout of a token together with the comments that precede it on its line.
struct Box {
  /// The offsets of the start, and of the next possible break, in the layout without breaks.
  int64_t flatStart;
  int64_t flatEnd;
  /// The columns of the start in the current pass, without and with `BreakRule::forwardsAnchor`.
  int64_t column;
  int64_t anchorColumn;
  uint32_t firstLineWidth;
  uint16_t wrappedWidth; ///< For a hanging break, the width that its block needs.
  bool hasMandatoryBreak;
  bool hasSpace;
};

class Printer {
public:
  Printer(const SyntaxTree &tree, const Trivia &trivia, llvm::ArrayRef<BreakRule> rules,
          std::string &output)
      : tree(tree), trivia(trivia), rules(rules), boxes(rules.size()),
        writer(output, tree.text, trivia.lineTerminator) {}

  void printFile() {
    computeFlatOffsets();
    computeWrappedWidths();
    writer.writeText(trivia.shebangLine);
    if (writer.getColumn() != 0)
      writer.writeLineTerminators(1);
    for (const uint32_t index : llvm::seq<uint32_t>(boxes.size())) {
      const bool isBroken = shouldBreak(index);
      if (isBroken)
        writeBreak(index);
      else
        writer.writeSpaces(boxes[index].hasSpace);
      setColumn(index, writer.getColumn(), isBroken);
      for (const Comment &comment : getInlineComments(index)) {
        writer.writeComment(comment.text);
        writer.writeSpaces(hasSpaceAfter(comment, index));
      }
      if (const Token token = tree.tokens[index]; isAscii(token))
        writer.writeAscii(token.getText(tree.text));
      else
        writer.writeText(token.getText(tree.text));
    }
    writer.alignTrailingComments();
  }

private:
  /// Whether the rule or the trivia before the token `index` require a break.
  bool requiresBreak(uint32_t index) const {
    const Gap gap = trivia.getGapBefore(index);
    switch (rules[index].kind) {
    case Never: return gap.hasOwnLineComment();
    case AfterComment: return !gap.lineComments.empty();
    case IfTooLong:
    case Hanging:
    case HangingOrFitting: return !gap.lineComments.empty() || gap.hasBlankLine;
    case Always: break;
    }
    return true;
  }

  llvm::ArrayRef<Comment> getInlineComments(uint32_t index) const {
    const Gap gap = trivia.getGapBefore(index);
    return gap.comments.drop_front(boxes[index].hasMandatoryBreak ? gap.lineComments.size() : 0);
  }

  bool followsOpeningBracket(uint32_t index) const {
    using enum TokenKind;
    return index != 0 &&
           llvm::is_contained({LeftParen, LeftBracket, LeftBrace}, tree.tokens[index - 1].kind);
  }

  bool hasSpaceAfter(const Comment &comment, uint32_t index) const {
    using enum TokenKind;
    return &comment != &trivia.getGapBefore(index).comments.back() ||
           !llvm::is_contained({RightParen, RightBracket, RightBrace, Comma, Semicolon, Colon},
                               tree.tokens[index].kind);
  }

  void computeFlatOffsets() {
    int64_t offset = 0;
    for (const auto [index, box] : llvm::enumerate(boxes)) {
      box.hasMandatoryBreak = requiresBreak(index);
      const llvm::ArrayRef<Comment> comments = getInlineComments(index);
      box.hasSpace = rules[index].hasSpace || (!comments.empty() && !followsOpeningBracket(index));

      bool isBoxMultiline = false;
      auto addText = [&](StringRef text, bool hasSpace) {
        if (isBoxMultiline)
          return;
        const StringRef terminator = findLineTerminator(text);
        isBoxMultiline = !terminator.empty();
        box.firstLineWidth += getDisplayWidth(text.take_front(terminator.begin() - text.begin()));
        box.firstLineWidth += hasSpace;
      };
      for (const Comment &comment : comments)
        addText(comment.text, hasSpaceAfter(comment, index));
      if (const Token token = tree.tokens[index]; isAscii(token) && !isBoxMultiline)
        box.firstLineWidth += token.end - token.begin;
      else
        addText(token.getText(tree.text), false);

      box.flatStart = offset + (box.hasMandatoryBreak ? mandatoryBreakWidth : box.hasSpace);
      offset = box.flatStart + box.firstLineWidth + (isBoxMultiline ? mandatoryBreakWidth : 0);
      box.flatEnd = offset;
    }
    for (size_t index = boxes.size() - 1; index != 0; --index)
      if (!boxes[index].hasMandatoryBreak && !isOptional(rules[index].kind))
        boxes[index - 1].flatEnd = boxes[index].flatEnd;
  }

  int64_t getFlatWidth(const BreakRule &rule) const {
    return boxes[rule.lastToken].flatEnd - boxes[rule.firstToken].flatStart;
  }

  void setColumn(uint32_t index, int64_t column, bool isBroken) {
    const BreakRule &rule = rules[index];
    boxes[index].column = column;
    boxes[index].anchorColumn =
        rule.forwardsAnchor && !isBroken ? boxes[rule.firstToken].anchorColumn : column;
  }

  void computeWrappedWidths() {
    struct OpenBlock {
      uint32_t index;
      int64_t maxColumn;
    };
    std::vector<OpenBlock> openBlocks; // The blocks of hanging breaks, which nest.
    int64_t column = 0;
    for (const auto [index, rule, box] : llvm::enumerate(rules, boxes)) {
      const int64_t indentation = boxes[rule.anchor].anchorColumn + rule.indent;
      const bool isBroken =
          box.hasMandatoryBreak ||
          (rule.kind == IfTooLong &&
           boxes[rule.firstToken].column + getFlatWidth(rule) > indentation + minWrapWidth);
      setColumn(index, isBroken ? indentation : column + box.hasSpace, isBroken);
      column = box.column + box.firstLineWidth;

      if (isHanging(rule.kind))
        openBlocks.push_back({static_cast<uint32_t>(index), column});
      int64_t maxColumn = column;
      while (!openBlocks.empty()) {
        OpenBlock &block = openBlocks.back();
        maxColumn = block.maxColumn = std::max(block.maxColumn, maxColumn);
        if (rules[block.index].lastToken != index)
          break;
        // Closing brackets follow on the same line, unless the token has several lines.
        const int64_t flatWidth = box.flatEnd - box.flatStart;
        const int64_t endColumn = flatWidth < mandatoryBreakWidth ? box.column + flatWidth : column;
        Box &first = boxes[block.index];
        first.wrappedWidth =
            std::min(std::max(maxColumn, endColumn) - first.column, mandatoryBreakWidth);
        openBlocks.pop_back();
      }
    }
  }

  int64_t getIndentation(const BreakRule &rule, uint8_t indent) const {
    return std::min(boxes[rule.anchor].anchorColumn + indent, maxIndentation);
  }

  bool shouldBreak(uint32_t index) const {
    const BreakRule &rule = rules[index];
    const Box &box = boxes[index];
    if (box.hasMandatoryBreak || !isOptional(rule.kind))
      return box.hasMandatoryBreak;
    const int64_t flatWidth = getFlatWidth(rule);
    if (rule.kind == IfTooLong)
      return boxes[rule.firstToken].column + flatWidth > columnLimit;

    const int64_t column = writer.getColumn() + box.hasSpace;
    const int64_t indentation = getIndentation(rule, rule.indent);
    if (column + flatWidth <= columnLimit || indentation >= column)
      return false;
    if (rule.kind == HangingOrFitting && indentation + flatWidth <= columnLimit)
      return true;
    // A break is useless before a token that fits nowhere, such as a long string.
    return column + box.wrappedWidth > columnLimit &&
           indentation + box.firstLineWidth < columnLimit;
  }

  /// Ends the line before the token `index`, writes the comments that end lines, and indents.
  void writeBreak(uint32_t index) {
    const BreakRule &rule = rules[index];
    const Gap gap = trivia.getGapBefore(index);
    bool isAtStartOfFile = index == 0;
    auto startLine = [&](bool hasBlankLine, uint8_t indent) {
      // The blank line after a shebang line is kept.
      if (std::exchange(isAtStartOfFile, false))
        writer.writeLineTerminators(hasBlankLine && !trivia.shebangLine.empty());
      else
        writer.writeLineTerminators(hasBlankLine ? 2 : 1);
      writer.writeIndentation(getIndentation(rule, indent));
    };

    for (const auto [commentIndex, comment] : llvm::enumerate(gap.lineComments)) {
      const bool followsOpeningToken = commentIndex == 0 && rule.kind == AfterComment;
      const bool continuesLine = comment.separation == Separation::SameLine && !isAtStartOfFile;
      if (followsOpeningToken || continuesLine)
        writer.writeSpaces(!followsOpeningToken || rule.hasSpace);
      else
        startLine(comment.separation == Separation::BlankLine, rule.commentIndent);
      if (commentIndex == 0 && continuesLine && !followsOpeningToken && isAlignable(gap))
        writer.writeTrailingComment(comment.text);
      else
        writer.writeComment(comment.text);
    }
    startLine(gap.hasBlankLine && tree.tokens[index].kind != TokenKind::EndOfFile, rule.indent);
  }

  const SyntaxTree &tree;
  const Trivia &trivia;
  llvm::ArrayRef<BreakRule> rules;
  std::vector<Box> boxes;
  LineWriter writer;
};

} // namespace

void printTokens(const SyntaxTree &tree, const Trivia &trivia, llvm::ArrayRef<BreakRule> rules,
                 std::string &output) {
  output.reserve(tree.text.size() * 5 / 4);
  Printer(tree, trivia, rules, output).printFile();
}

} // namespace dtiger::format

// Columns are those of a terminal, with the same character widths as in diagnostics.
#include "LineWriter.h"

#include "Trivia.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Unicode.h"

namespace dtiger::format {
namespace {

using llvm::StringRef;

constexpr int64_t tabWidth = 8;

StringRef getLastLine(StringRef text) {
  return text.substr(text.find_last_of(lineEndCharacters) + 1); // npos + 1 is 0.
}

/// Returns the column after `prefix`, which starts a line and may contain tabs.
int64_t getColumnAfter(StringRef prefix) {
  int64_t column = 0;
  int64_t tabStop = 0;
  for (const StringRef segment : llvm::split(prefix, '\t')) {
    column = tabStop + getDisplayWidth(segment);
    tabStop = llvm::alignTo(column + 1, tabWidth);
  }
  return column;
}

/// A line of a comment, other than the first.
struct ContinuationLine {
  StringRef precedingTerminator;
  StringRef indentation;
  StringRef text; ///< Empty for a blank line.
};

std::vector<ContinuationLine> getContinuationLines(StringRef comment) {
  std::vector<ContinuationLine> lines;
  for (StringRef terminator = findLineTerminator(comment); !terminator.empty();) {
    const StringRef rest = comment.drop_front(terminator.end() - comment.begin());
    const StringRef nextTerminator = findLineTerminator(rest);
    const StringRef line = rest.take_front(nextTerminator.begin() - rest.begin());
    const StringRef text = line.ltrim(" \t");
    lines.push_back({terminator, line.drop_back(text.size()), text});
    terminator = nextTerminator;
  }
  return lines;
}

} // namespace

int64_t getDisplayWidth(StringRef line) {
  if (llvm::isASCII(line))
    return line.size();
  // The result is negative for invalid UTF-8, which is most likely a single-byte encoding.
  const int width = llvm::sys::unicode::columnWidthUTF8(line);
  return width < 0 ? static_cast<int64_t>(line.size()) : width;
}

void LineWriter::writeLineTerminators(unsigned count) {
  for (unsigned i = 0; i < count; ++i)
    output += lineTerminator;
  column = 0;
  lineNumber += count;
}

void LineWriter::writeIndentation(int64_t width) {
  indentation = width;
  writeSpaces(width);
}

void LineWriter::writeText(StringRef text) {
  output += text;
  if (isMultiline(text)) {
    ++lineNumber;
    column = getDisplayWidth(getLastLine(text));
  } else {
    column += getDisplayWidth(text);
  }
}

void LineWriter::writeComment(StringRef comment) {
  const std::vector<ContinuationLine> lines = getContinuationLines(comment);
  // Without the limit on `column`, the size of the output could be quadratic.
  if (lines.empty() || column > columnLimit) {
    writeText(comment);
    return;
  }
  const int64_t sourceColumn =
      getColumnAfter(getLastLine(source.take_front(comment.begin() - source.begin())));
  const int64_t shift = column - sourceColumn;
  if (shift == 0 || llvm::any_of(lines, [&](const ContinuationLine &line) {
        return !line.text.empty() && getColumnAfter(line.indentation) < sourceColumn;
      })) {
    writeText(comment);
    return;
  }
  writeText(comment.take_front(lines.front().precedingTerminator.begin() - comment.begin()));
  for (const ContinuationLine &line : lines) {
    writeText(line.precedingTerminator);
    if (line.text.empty())
      writeText(line.indentation);
    else
      writeSpaces(getColumnAfter(line.indentation) + shift);
    writeText(line.text);
  }
}

void LineWriter::writeTrailingComment(StringRef comment) {
  trailingComments.push_back(
      {output.size(), lineNumber, indentation, column, getDisplayWidth(comment)});
  writeText(comment);
}

void LineWriter::alignTrailingComments() {
  std::string alignedOutput;
  size_t copiedSize = 0;
  for (llvm::ArrayRef<TrailingComment> remaining = trailingComments; !remaining.empty();) {
    const TrailingComment &first = remaining.front();
    int64_t maxColumn = first.column;
    int64_t maxWidth = first.width;
    size_t count = 1;
    for (const TrailingComment &next : remaining.drop_front()) {
      if (next.lineNumber != first.lineNumber + count || next.indentation != first.indentation ||
          std::max(maxColumn, next.column) + std::max(maxWidth, next.width) > columnLimit)
        break;
      maxColumn = std::max(maxColumn, next.column);
      maxWidth = std::max(maxWidth, next.width);
      ++count;
    }
    for (const TrailingComment &comment : remaining.take_front(count)) {
      alignedOutput += StringRef(output).slice(copiedSize, comment.outputOffset);
      alignedOutput.append(maxColumn - comment.column, ' ');
      copiedSize = comment.outputOffset;
    }
    remaining = remaining.drop_front(count);
  }
  output.replace(0, copiedSize, alignedOutput);
}

} // namespace dtiger::format

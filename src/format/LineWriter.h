// Appends text to the formatter's output, and tracks the current column.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace dtiger::format {

inline constexpr int64_t columnLimit = 100;

/// Returns the number of terminal columns of `line`, which contains no line terminator.
int64_t getDisplayWidth(llvm::StringRef line);

class LineWriter {
public:
  LineWriter(std::string &output, llvm::StringRef source, llvm::StringRef lineTerminator)
      : output(output), source(source), lineTerminator(lineTerminator) {}

  int64_t getColumn() const { return column; }
  void writeLineTerminators(unsigned count);
  void writeIndentation(int64_t width);
  void writeSpaces(int64_t count) {
    for (column += count; count != 0; --count)
      output.push_back(' ');
  }
  /// `text` has only printable ASCII characters.
  void writeAscii(llvm::StringRef text) {
    output += text;
    column += static_cast<int64_t>(text.size());
  }
  void writeText(llvm::StringRef text);
  /// Writes `comment`, a substring of the source. If its first line has moved horizontally, so do
  /// the others, unless one of them starts to the left of the first.
  void writeComment(llvm::StringRef comment);
  /// Writes a one-line `comment` that follows code and ends the line.
  void writeTrailingComment(llvm::StringRef comment);
  /// Inserts spaces to align the trailing comments of adjacent lines that have equal indentation.
  void alignTrailingComments();

private:
  struct TrailingComment {
    size_t outputOffset;
    size_t lineNumber;
    int64_t indentation;
    int64_t column;
    int64_t width;
  };

  std::string &output;
  llvm::StringRef source;
  llvm::StringRef lineTerminator;
  int64_t column = 0;
  int64_t indentation = 0;
  size_t lineNumber = 0; ///< Only compared for adjacency, so a multi-line text counts once.
  std::vector<TrailingComment> trailingComments;
};

} // namespace dtiger::format

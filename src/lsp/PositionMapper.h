// Converts between byte offsets in a source file and the protocol's positions, whose columns count
// code units of the negotiated encoding.
#pragma once

#include "JsonRpc.h"

#include "dtiger/ide/ReferenceIndex.h"

namespace dtiger::lsp {

enum class PositionEncoding : uint8_t { Utf8, Utf16 };

inline constexpr llvm::StringLiteral byteOrderMark = "\xEF\xBB\xBF";

class PositionMapper {
public:
  /// `countsByteOrderMark` is true if the client's text starts with the mark that `file` omits.
  PositionMapper(const SourceFile &file, PositionEncoding encoding, bool countsByteOrderMark);

  /// Takes time proportional to the distance from the previous `offset` or from the line's start.
  protocol::Position getPosition(uint32_t offset);
  /// A position past the end of its line or of the file is that end, and one inside a character is
  /// the start of that character. `position` must not be negative.
  uint32_t getOffset(protocol::Position position) const;

  void writePosition(json::OStream &out, llvm::StringRef key, uint32_t offset);
  /// `range` must be in the file of this mapper.
  void writeRange(json::OStream &out, llvm::StringRef key, const ide::FileRange &range);

private:
  int countCodeUnits(uint32_t begin, uint32_t end) const;

  const SourceFile *file;
  PositionEncoding encoding;
  int firstLineIndent; ///< The code units of the byte order mark, or 0.
  uint32_t previousOffset = 0;
  protocol::Position previousPosition;
  /// The offsets of the line of `previousOffset`, without its terminator.
  uint32_t lineBegin = 0;
  uint32_t lineEnd = 0;
};

} // namespace dtiger::lsp

// Counts code units by decoding UTF-8. A byte that is not valid UTF-8 counts as one unit, like the
// replacement character that an editor shows for it.
#include "PositionMapper.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace dtiger::lsp {
namespace {

struct CharacterSize {
  unsigned byteCount;
  int codeUnitCount;
};

CharacterSize getFirstCharacterSize(llvm::StringRef text, PositionEncoding encoding) {
  if (llvm::isASCII(text.front()))
    return {1, 1};
  const unsigned byteCount =
      std::max(llvm::getUTF8SequenceSize(text.bytes_begin(), text.bytes_end()), 1U);
  if (encoding == PositionEncoding::Utf8)
    return {byteCount, static_cast<int>(byteCount)};
  return {byteCount, byteCount == 4 ? 2 : 1};
}

} // namespace

PositionMapper::PositionMapper(const SourceFile &file, PositionEncoding encoding,
                               bool countsByteOrderMark)
    : file(&file), encoding(encoding),
      firstLineIndent(
          countsByteOrderMark ? getFirstCharacterSize(byteOrderMark, encoding).codeUnitCount : 0),
      previousPosition(0, firstLineIndent) {}

int PositionMapper::countCodeUnits(uint32_t begin, uint32_t end) const {
  int count = 0;
  for (llvm::StringRef text = file->getText().slice(begin, end); !text.empty();) {
    const auto [byteCount, codeUnitCount] = getFirstCharacterSize(text, encoding);
    count += codeUnitCount;
    text = text.drop_front(byteCount);
  }
  return count;
}

protocol::Position PositionMapper::getPosition(uint32_t offset) {
  if (offset < lineBegin || offset > lineEnd) {
    const unsigned line = file->getLineNumber(offset);
    previousOffset = lineBegin = file->getLineStart(line);
    lineEnd = lineBegin + file->getLineText(line).size();
    previousPosition = {static_cast<int>(line - 1), line == 1 ? firstLineIndent : 0};
  }
  previousPosition.character += offset >= previousOffset ? countCodeUnits(previousOffset, offset)
                                                         : -countCodeUnits(offset, previousOffset);
  previousOffset = offset;
  return previousPosition;
}

uint32_t PositionMapper::getOffset(protocol::Position position) const {
  const uint32_t size = file->getText().size();
  const unsigned line = position.line + 1U;
  if (line > file->getLineNumber(size))
    return size;
  llvm::StringRef text = file->getLineText(line);
  int remainingUnits = position.character - (line == 1 ? firstLineIndent : 0);
  while (!text.empty()) {
    const auto [byteCount, codeUnitCount] = getFirstCharacterSize(text, encoding);
    remainingUnits -= codeUnitCount;
    if (remainingUnits < 0)
      break;
    text = text.drop_front(byteCount);
  }
  return text.begin() - file->getText().begin();
}

void PositionMapper::writePosition(json::OStream &out, llvm::StringRef key, uint32_t offset) {
  const protocol::Position position = getPosition(offset);
  out.attributeBegin(key);
  out.rawValue([&](llvm::raw_ostream &stream) {
    stream << "{\"line\":" << position.line << ",\"character\":" << position.character << '}';
  });
  out.attributeEnd();
}

void PositionMapper::writeRange(json::OStream &out, llvm::StringRef key,
                                const ide::FileRange &range) {
  out.attributeObject(key, [&] {
    writePosition(out, "start", range.begin);
    writePosition(out, "end", range.end);
  });
}

} // namespace dtiger::lsp

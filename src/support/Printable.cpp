// Decodes UTF-8 and looks up widths with LLVM's Unicode tables.
#include "dtiger/support/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

namespace dtiger {

Glyph getFirstGlyph(llvm::StringRef text) {
  if (llvm::isPrint(text.front()))
    return {{text.front()}, 1, 1};
  auto createEscapedGlyph = [](const std::string &escaped, unsigned byteCount) {
    return Glyph{escaped, static_cast<unsigned>(escaped.size()), byteCount};
  };
  const llvm::UTF8 *end = text.bytes_begin();
  llvm::UTF32 codePoint = 0;
  if (llvm::convertUTF8Sequence(&end, text.bytes_end(), &codePoint, llvm::strictConversion) !=
      llvm::conversionOK)
    return createEscapedGlyph("<" + llvm::toHex(text.take_front()) + ">", 1);
  unsigned byteCount = end - text.bytes_begin();
  int width = llvm::sys::unicode::columnWidthUTF8(text.take_front(byteCount));
  if (width < 0)
    return createEscapedGlyph(llvm::formatv("<U+{0:X-4}>", codePoint), byteCount);
  return {text.take_front(byteCount).str(), static_cast<unsigned>(width), byteCount};
}

std::string escapeUnprintable(llvm::StringRef text) {
  std::string escaped;
  while (!text.empty()) {
    Glyph glyph = getFirstGlyph(text);
    escaped += glyph.text;
    text = text.drop_front(glyph.byteCount);
  }
  return escaped;
}

} // namespace dtiger

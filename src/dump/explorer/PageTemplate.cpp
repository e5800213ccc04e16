// The document is compressed with zlib and encoded in Base64. That makes it several times smaller,
// and no text of the program can be interpreted as HTML.
#include "PageTemplate.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"

namespace dtiger::explorer {
namespace {

constexpr unsigned char pageTemplate[] = {
#embed EXPLORER_PAGE
};

} // namespace

std::string encodeJson(llvm::StringRef json) {
  constexpr int compressionLevel = 3;
  llvm::SmallVector<uint8_t, 0> compressedJson;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(json), compressedJson,
                                    compressionLevel);
  return llvm::encodeBase64(compressedJson);
}

void writePage(llvm::StringRef document, llvm::ArrayRef<std::string> sections,
               llvm::raw_ostream &out) {
  const auto [prefix, suffix] =
      llvm::toStringRef(llvm::ArrayRef(pageTemplate)).split("{{document}}");
  out << prefix << document;
  for (const std::string &section : sections)
    out << '\n' << section;
  out << suffix;
}

} // namespace dtiger::explorer

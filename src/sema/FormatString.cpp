// Splits a `println` format string, for the type checker and for IR generation.
#include "dtiger/sema/FormatString.h"

namespace dtiger {

std::optional<std::vector<std::string>> splitFormatString(llvm::StringRef format) {
  std::vector<std::string> segments(1);
  while (!format.empty()) {
    char character = format.front();
    if (format.consume_front("{}")) {
      segments.emplace_back();
      continue;
    }
    if (character != '{' && character != '}')
      format = format.drop_front();
    else if (!format.consume_front("{{") && !format.consume_front("}}"))
      return std::nullopt;
    segments.back() += character;
  }
  return segments;
}

} // namespace dtiger

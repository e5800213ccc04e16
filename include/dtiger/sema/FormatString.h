// The format strings of `println`.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace dtiger {

/// Returns the literal segments around the `{}` placeholders of `format`, one more than there are
/// placeholders, with `{{` and `}}` unescaped and no newline appended. Returns `std::nullopt` if a
/// brace is unpaired.
std::optional<std::vector<std::string>> splitFormatString(llvm::StringRef format);

} // namespace dtiger

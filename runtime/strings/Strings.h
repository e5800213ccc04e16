// The string operations that the rest of the runtime uses.
#pragma once

#include "runtime/abi/Abi.h"

namespace dtiger::runtime {

inline String getEmptyString() { return tiger_substring({"", 0, 0}, 0, 0); }

/// Returns a string with a copy of the `size` bytes at `bytes`, which need no padding.
String createString(const char *bytes, size_t size);

/// Returns a storable string equal to `prefix`, to which `extraSize` bytes can be appended in place
/// unless they exceed the maximum size of a string.
String reserveString(String prefix, int32_t extraSize);

} // namespace dtiger::runtime

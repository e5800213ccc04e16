// Handlers of failed checks that find their source position in the backtrace table, from their
// return address. Machine code that has the table calls these, which takes three fewer arguments.
#pragma once

#include <cstdint>

namespace dtiger::runtime {

/// X(the name of the handler in Abi.h, without `tiger_`)
#define TIGER_POSITIONLESS_HANDLERS(X)                                                             \
  X(fail_index) X(fail_nil) X(fail_nil_attribute) X(fail_substring)

extern "C" {
[[noreturn]] void tiger_fail_index_at_caller(int32_t index, int32_t length);
[[noreturn]] void tiger_fail_nil_at_caller(const char *field);
[[noreturn]] void tiger_fail_nil_attribute_at_caller(const char *attribute);
[[noreturn]] void tiger_fail_substring_at_caller(int32_t first, int32_t count, int32_t size);
}

} // namespace dtiger::runtime

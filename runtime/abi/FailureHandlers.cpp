#include "runtime/abi/FailureHandlers.h"

#include "runtime/abi/Abi.h"
#include "runtime/errors/Backtrace.h"

namespace dtiger::runtime {

void tiger_fail_index_at_caller(int32_t index, int32_t length) {
  const auto [file, line, column] = findCallLocation(__builtin_return_address(0));
  tiger_fail_index(file, line, column, index, length);
}

void tiger_fail_nil_at_caller(const char *field) {
  const auto [file, line, column] = findCallLocation(__builtin_return_address(0));
  tiger_fail_nil(file, line, column, field);
}

void tiger_fail_nil_attribute_at_caller(const char *attribute) {
  const auto [file, line, column] = findCallLocation(__builtin_return_address(0));
  tiger_fail_nil_attribute(file, line, column, attribute);
}

void tiger_fail_substring_at_caller(int32_t first, int32_t count, int32_t size) {
  const auto [file, line, column] = findCallLocation(__builtin_return_address(0));
  tiger_fail_substring(file, line, column, first, count, size);
}

} // namespace dtiger::runtime

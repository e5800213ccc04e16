// The error message of each run-time check. Every handler calls `tiger_runtime_error`.
#include "runtime/abi/RuntimeError.h"

#include "runtime/abi/Abi.h"
#include "runtime/abi/Startup.h"
#include "runtime/errors/ErrorReport.h"

#include <cstdarg>
#include <cstdio>

namespace dtiger::runtime {

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): a template would not be a single breakpoint.
[[gnu::noinline]] void tiger_runtime_error(SourceLocation location, const char *format, ...) {
  static char message[4096];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  printErrorReport(location, message);
  exitProcess(runtimeErrorExitStatus);
}

void tiger_fail_index(const char *file, int32_t line, int32_t column, int32_t index,
                      int32_t length) {
  tiger_runtime_error({file, line, column}, "index %d is out of bounds for an array of size %d",
                      index, length);
}

void tiger_fail_nil(const char *file, int32_t line, int32_t column, const char *field) {
  tiger_runtime_error({file, line, column}, "cannot access field '%s' of nil", field);
}

void tiger_fail_nil_attribute(const char *file, int32_t line, int32_t column,
                              const char *attribute) {
  tiger_runtime_error({file, line, column}, "cannot access attribute '%s' of nil", attribute);
}

void tiger_fail_nil_method(const char *file, int32_t line, int32_t column, const char *method) {
  tiger_runtime_error({file, line, column}, "cannot call method '%s' of nil", method);
}

void tiger_fail_division(const char *file, int32_t line, int32_t column, int32_t dividend) {
  tiger_runtime_error({file, line, column}, "division of %d by zero", dividend);
}

void tiger_fail_array_size(const char *file, int32_t line, int32_t column, int32_t size) {
  tiger_runtime_error({file, line, column}, "array size %d is negative", size);
}

void tiger_fail_chr(const char *file, int32_t line, int32_t column, int32_t code) {
  tiger_runtime_error({file, line, column}, "chr(%d) is outside 0..255", code);
}

void tiger_fail_argument(const char *file, int32_t line, int32_t column, int32_t index,
                         int32_t count) {
  tiger_runtime_error({file, line, column},
                      "argument(%d) is out of range: the program has %d argument%s", index, count,
                      count == 1 ? "" : "s");
}

void tiger_fail_substring(const char *file, int32_t line, int32_t column, int32_t first,
                          int32_t count, int32_t size) {
  tiger_runtime_error({file, line, column}, "substring(_, %d, %d) is outside a string of size %d",
                      first, count, size);
}

} // namespace dtiger::runtime

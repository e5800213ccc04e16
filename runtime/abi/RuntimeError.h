// Reports a run-time error and terminates the program.
#pragma once

#include <cstdint>

namespace dtiger::runtime {

/// The source location of an error. If `file` is null, the message has only the source name.
struct SourceLocation {
  const char *file = nullptr;
  int32_t line = 0;
  int32_t column = 0;
};

/// Flushes the output, prints `location`, the message that `format` specifies and a backtrace, and
/// exits with `runtimeErrorExitStatus`. The manual documents this symbol as a debugger breakpoint.
extern "C" [[noreturn, gnu::format(printf, 2, 3)]] void
tiger_runtime_error(SourceLocation location, const char *format, ...);

} // namespace dtiger::runtime

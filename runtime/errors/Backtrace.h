// The active calls of a failing program, folded into a bounded number of lines.
#pragma once

#include "runtime/abi/RuntimeError.h"
#include "runtime/platform/FaultContext.h"

#include <array>
#include <cstddef>

namespace dtiger::runtime {

/// `callCount` calls that `function` makes at `location`. If `function` is null, the entry stands
/// for `callCount` omitted calls.
struct BacktraceEntry {
  const char *function;
  SourceLocation location;
  size_t callCount;
};

/// The entries from the innermost call outwards.
struct Backtrace {
  static constexpr size_t maxSize = 20;

  const BacktraceEntry *begin() const { return entries.data(); }
  const BacktraceEntry *end() const { return entries.data() + size; }

  std::array<BacktraceEntry, maxSize> entries{};
  size_t size = 0;
};

/// Makes the next backtrace start at `fault`. Called by the handler of a stack overflow.
void setStackOverflowContext(const FaultContext &fault);

/// `returnAddress` must be that of a call in Tiger code that has a `BacktraceTable`.
SourceLocation findCallLocation(const void *returnAddress);

/// The result is empty if no Tiger code is active, or the program has no `BacktraceTable`.
Backtrace captureBacktrace();

} // namespace dtiger::runtime

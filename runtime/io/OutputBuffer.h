// The update of `tiger_output` that the inlined and the out-of-line print functions share.
#pragma once

#include "runtime/abi/Abi.h"

#include <atomic>

namespace dtiger::runtime {

/// Sets the output cursor to `end`. The bytes before `end` are stored first and the cursor is never
/// cached in a register, so a signal handler can flush the buffer at any instruction.
inline void commitOutput(char *end) {
  std::atomic_signal_fence(std::memory_order_release);
  std::atomic_ref(tiger_output.cursor).store(end, std::memory_order_relaxed);
}

} // namespace dtiger::runtime

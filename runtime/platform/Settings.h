// The memory limits and collector options of a program. They come from environment variables, with
// defaults derived from the system limits.
#pragma once

#include "runtime/platform/SystemLimits.h"

namespace dtiger::runtime {

constexpr size_t megabyte = size_t{1} << 20;

struct Settings {
  size_t maxHeapBytes = unlimited;
  size_t maxStackBytes = unlimited;
  size_t maxTotalBytes = unlimited;       ///< The limit on the sum of heap and stack.
  size_t maxHeapAddressSpace = unlimited; ///< The limit on the size of the heap's mapping.
  size_t stressInterval = 0; ///< The number of allocations per collection, or 0 for no stress mode.
  bool printStatistics = false;
};

/// Reads the settings. `rootDirectory` is the prefix of the paths /proc and /sys.
Settings readSettings(const char *rootDirectory = "");

} // namespace dtiger::runtime

// Reads and writes of file descriptors that retry after a signal, and wait if the descriptor is
// non-blocking. Both are async-signal-safe, and set `errno` on failure.
#pragma once

#include <cstddef>
#include <sys/types.h>

namespace dtiger::runtime {

/// Reads at most `count` bytes. Returns their number, 0 at end of file, or -1 on failure.
ssize_t readBytes(int descriptor, char *bytes, size_t count);

bool tryWriteAllBytes(int descriptor, const char *bytes, size_t count);

} // namespace dtiger::runtime

// The operations on the standard streams that the rest of the runtime uses.
#pragma once

#include <cstddef>

namespace dtiger::runtime {

/// Writes the buffered output. On failure, discards it, sets `errno` and returns false.
bool tryFlushOutput();

/// Writes the buffers of C's `stdout` and of the runtime. The process must terminate afterwards.
/// Async-signal-safe.
void flushOutputFromSignalHandler();

/// Returns whether C code holds the lock of `stdout`. Async-signal-safe.
bool isStdoutLocked();

/// Moves the offset of a seekable standard input back to the first unread byte, for the next
/// process that reads it. Async-signal-safe.
void restoreInputOffset();

/// Writes `count` `bytes` to standard error. On failure, sets `errno` and returns false.
bool tryWriteError(const char *bytes, size_t count);

/// Writes a newline to standard error, unless the last `tryWriteError` ended with one.
void beginErrorLine();

/// Flushes the output, then writes the line that `format` specifies to standard error. Write errors
/// are ignored.
[[gnu::format(printf, 1, 2)]] void printDiagnostic(const char *format, ...);

} // namespace dtiger::runtime

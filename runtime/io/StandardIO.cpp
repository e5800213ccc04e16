// Buffered input and output on the file descriptors, without stdio's locks. Output is flushed
// before each read, each write to standard error and the exit, which preserves their order.
#include "runtime/io/StandardIO.h"

#include "runtime/abi/Abi.h"
#include "runtime/abi/RuntimeError.h"
#include "runtime/io/Descriptors.h"
#include "runtime/io/OutputBuffer.h"
#include "runtime/platform/Signals.h"
#include "runtime/platform/Stack.h"
#include "runtime/strings/StringBuffer.h"
#include "runtime/strings/Strings.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <optional>
#include <unistd.h>

namespace dtiger::runtime {
namespace {

constexpr size_t bufferSize = size_t{64} * 1024;

/// The extra bytes let a range of the buffer be read as a `String`.
char inputBuffer[bufferSize + stringPadding];
/// The extra bytes let an int or a short string be stored at any offset below `bufferSize`.
char outputBuffer[bufferSize + maxIntTextSize];
bool hasCalledC = false;
bool hasReachedEndOfFile = false;
bool hasUnterminatedErrorLine = false;
/// The ID of the process that has read from a seekable standard input, or 0.
pid_t inputReaderProcessId = 0;

void checkWriteResult(bool succeeded, const char *streamName = "standard output") {
  if (!succeeded)
    tiger_runtime_error({}, "cannot write to %s: %s", streamName, std::strerror(errno));
}

size_t getBufferedOutputSize() { return tiger_output.cursor - outputBuffer; }

/// Returns whether standard output is a terminal. If not, enables the fast path of `tiger_print` by
/// setting `tiger_output.limit`. On a terminal, the slow path must search each string for a
/// newline.
bool detectTerminalOutput() {
  static const bool isTerminal = isatty(STDOUT_FILENO) != 0;
  if (!isTerminal)
    tiger_output.limit = outputBuffer + bufferSize;
  return isTerminal;
}

bool registerInputIfSeekable() {
  if (lseek(STDIN_FILENO, 0, SEEK_CUR) < 0)
    return false;
  inputReaderProcessId = getpid();
  std::atexit(restoreInputOffset);
  return true;
}

/// Reads up to `bufferSize` bytes to `destination`, and makes them the unread input, which must be
/// empty. Returns false at end of file.
bool tryRefillInput(char *destination = inputBuffer) {
  // On a terminal, another read after end of file would block.
  if (hasReachedEndOfFile)
    return false;
  tiger_flush();
  // Only a seekable input has an offset to keep consistent. Other reads can block indefinitely.
  static const bool isSeekable = registerInputIfSeekable();
  std::optional<SignalDeferralScope> deferral;
  if (isSeekable)
    deferral.emplace();
  const ssize_t count = readBytes(STDIN_FILENO, destination, bufferSize);
  // A closed descriptor is treated as empty. Ignoring other errors would truncate the input.
  if (count < 0 && errno != EBADF)
    tiger_runtime_error({}, "cannot read standard input: %s", std::strerror(errno));
  hasReachedEndOfFile = count <= 0;
  if (!hasReachedEndOfFile)
    tiger_input = {destination, destination + count};
  return !hasReachedEndOfFile;
}

/// Consumes the buffered input up to and including the first newline, or all of it if it has none.
/// The result is valid until the next refill.
String takeLineFragment() {
  char *begin = tiger_input.cursor;
  auto *newline = static_cast<char *>(std::memchr(begin, '\n', tiger_input.limit - begin));
  tiger_input.cursor = newline ? newline + 1 : tiger_input.limit;
  return {begin, static_cast<int32_t>(tiger_input.cursor - begin), 0};
}

/// Moves the unread input, which was read into a string's spare capacity, to `inputBuffer`.
void moveInputToBuffer() {
  const SignalDeferralScope deferral;
  tiger_input = {inputBuffer, std::copy(tiger_input.cursor, tiger_input.limit, inputBuffer)};
}

[[gnu::noinline]] void printLongString(String text) {
  const size_t count = text.size;
  if (getBufferedOutputSize() + count > bufferSize) {
    tiger_flush();
    if (count > bufferSize) {
      const SignalDeferralScope deferral;
      checkWriteResult(tryWriteAllBytes(STDOUT_FILENO, text.bytes, count));
      return;
    }
  }
  std::memcpy(tiger_output.cursor, text.bytes, count);
  commitOutput(tiger_output.cursor + count);
  if (detectTerminalOutput() && std::memchr(text.bytes, '\n', count))
    tiger_flush();
}

} // namespace

StreamBuffer tiger_input{inputBuffer, inputBuffer};
StreamBuffer tiger_output{outputBuffer, outputBuffer};

bool tryFlushOutput() {
  probeStack();
  const SignalDeferralScope deferral;
  const size_t count = getBufferedOutputSize();
  tiger_output.cursor = outputBuffer;
  return (!hasCalledC || std::fflush(stdout) == 0) &&
         tryWriteAllBytes(STDOUT_FILENO, outputBuffer, count);
}

void flushOutputFromSignalHandler() {
  // `fflush` is not async-signal-safe. These fields are part of glibc's ABI.
  if (hasCalledC)
    tryWriteAllBytes(stdout->_fileno, stdout->_IO_write_base,
                     stdout->_IO_write_ptr - stdout->_IO_write_base);
  tryWriteAllBytes(STDOUT_FILENO, outputBuffer, getBufferedOutputSize());
}

bool isStdoutLocked() {
  // The first word of glibc's lock is nonzero while it is held. `ftrylockfile` cannot report that,
  // because the lock is recursive.
  return hasCalledC && *static_cast<const volatile int *>(stdout->_lock) != 0;
}

void restoreInputOffset() {
  // A child that C code has forked shares the offset with its parent.
  if (getpid() != inputReaderProcessId)
    return;
  const SignalDeferralScope deferral;
  lseek(STDIN_FILENO, tiger_input.cursor - tiger_input.limit, SEEK_CUR);
  tiger_input.limit = tiger_input.cursor;
}

void tiger_flush() { checkWriteResult(tryFlushOutput()); }

bool tryWriteError(const char *bytes, size_t count) {
  if (count > 0)
    hasUnterminatedErrorLine = bytes[count - 1] != '\n';
  return tryWriteAllBytes(STDERR_FILENO, bytes, count);
}

void beginErrorLine() {
  if (hasUnterminatedErrorLine)
    tryWriteError("\n", 1);
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): only C's formatting is available in libc.
void printDiagnostic(const char *format, ...) {
  tryFlushOutput();
  // Bypasses stdio, which discards data if a non-blocking descriptor returns EAGAIN. The message is
  // formatted in `outputBuffer`, which is now empty. Only a name of about 64 KB causes truncation.
  va_list arguments;
  va_start(arguments, format);
  const size_t size =
      std::min<size_t>(std::vsnprintf(outputBuffer, bufferSize, format, arguments), bufferSize - 1);
  va_end(arguments);
  outputBuffer[size] = '\n';
  tryWriteError(outputBuffer, size + 1);
}

void tiger_enter_c() {
  if (!hasCalledC) {
    // Sets glibc's _IO_FLAGS2_NEED_LOCK, without which `putc` does not lock the stream in a
    // single-threaded process and `isStdoutLocked` would miss it.
    constexpr int needLockFlag = 128;
    stdout->_flags2 |= needLockFlag;
    hasCalledC = true;
  }
  const size_t count = getBufferedOutputSize();
  if (count == 0)
    return;
  // Copying the output to stdio's buffer saves a system call, but stdio does not retry on EAGAIN.
  static const bool isNonBlocking = (fcntl(STDOUT_FILENO, F_GETFL) & O_NONBLOCK) != 0;
  if (isNonBlocking) {
    tiger_flush();
    return;
  }
  probeStack();
  const SignalDeferralScope deferral;
  tiger_output.cursor = outputBuffer;
  checkWriteResult(std::fwrite(outputBuffer, 1, count, stdout) == count);
}

void tiger_print_slow(String text) {
  char *cursor = tiger_output.cursor;
  if (text.size == 0 || text.size > smallBufferSize ||
      tiger_output.limit - cursor < smallBufferSize) {
    printLongString(text);
    return;
  }
  copySmallString(cursor, text);
  commitOutput(cursor + text.size);
}

void tiger_print_int(int32_t value) {
  if (getBufferedOutputSize() >= bufferSize)
    tiger_flush();
  char *cursor = tiger_output.cursor;
  commitOutput(std::to_chars(cursor, cursor + maxIntTextSize, value).ptr);
}

void tiger_print_err(String text) {
  tiger_flush();
  checkWriteResult(tryWriteError(text.bytes, text.size), "standard error");
}

int32_t tiger_read_byte_slow() {
  return tryRefillInput() ? static_cast<uint8_t>(*tiger_input.cursor++) : -1;
}

String tiger_read_line() {
  constexpr int32_t minLongFragmentSize = 32 * 1024;
  if (tiger_input.cursor == tiger_input.limit && !tryRefillInput())
    return getEmptyString();
  String fragment = takeLineFragment();
  String line = createString(fragment.bytes, fragment.size);
  // A line that outlasts a long fragment is probably as long as the previous such line. Reserving
  // that size at once avoids copying it at each step of its growth.
  static int32_t previousLongLineSize = 0;
  bool isLongLine = false;
  while (getEnd(line)[-1] != '\n') {
    // Reading directly into the spare capacity saves a copy.
    const bool isDirect = canAppend(line, bufferSize);
    if (!tryRefillInput(isDirect ? getEnd(line) : inputBuffer))
      break;
    fragment = takeLineFragment();
    isLongLine |= getEnd(fragment)[-1] != '\n' && fragment.size >= minLongFragmentSize;
    if (isDirect) {
      line = commitAppend(line, fragment.size);
      moveInputToBuffer();
      continue;
    }
    const int32_t expectedSize = isLongLine ? previousLongLineSize - line.size : 0;
    line =
        tiger_append_string(reserveString(line, std::max(fragment.size, expectedSize)), fragment);
  }
  if (isLongLine)
    previousLongLineSize = line.size;
  return line;
}

} // namespace dtiger::runtime

// The builtins that access files by path. A read or write flushes standard output first, because
// the path may name a pipe that blocks, or standard output itself.
#include "runtime/abi/Abi.h"
#include "runtime/abi/RuntimeError.h"
#include "runtime/io/Descriptors.h"
#include "runtime/strings/StringBuffer.h"
#include "runtime/strings/Strings.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <ranges>
#include <string_view>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace dtiger::runtime {
namespace {

/// Returns `path` for an error message: on one line, and short enough that the cause fits after it.
const char *formatPath(std::string_view path) {
  constexpr size_t maxSize = 512;
  constexpr size_t escapeSize = sizeof "\\x00" - 1;
  static char text[maxSize * escapeSize + sizeof "..."];
  char *end = text;
  for (const unsigned char byte : path | std::views::take(maxSize))
    end += std::snprintf(end, escapeSize + 1, byte < ' ' || byte == 127 ? "\\x%02X" : "%c", byte);
  std::snprintf(end, sizeof "...", "%s", path.size() > maxSize ? "..." : "");
  return text;
}

/// One operation on a file. It holds a copy of the path, which is valid across a collection.
class FileOperation {
public:
  FileOperation(const char *verb, String tigerPath, SourceLocation location)
      : verb(verb), location(location) {
    const std::string_view bytes(tigerPath.bytes, tigerPath.size);
    if (bytes.contains('\0'))
      tiger_runtime_error(location, "cannot %s '%s': the path contains a NUL byte", verb,
                          formatPath(bytes));
    // PATH_MAX includes the terminator, so the kernel rejects a path that this truncates.
    *std::ranges::copy(bytes | std::views::take(PATH_MAX), path).out = '\0';
  }

  bool isExistingFile() const { return access(path, F_OK) == 0; }

  int openFile(int flags) {
    tiger_flush();
    do
      descriptor = open(path, flags | O_CLOEXEC | O_NOCTTY | O_LARGEFILE, 0666);
    while (descriptor < 0 && errno == EINTR);
    if (descriptor < 0)
      reportError(errno);
    return descriptor;
  }

  /// A network file system may report a failed write only here.
  void closeFile() {
    if (close(std::exchange(descriptor, -1)) != 0 && errno != EINTR)
      reportError(errno);
  }

  [[noreturn]] void reportError(int errorNumber) const {
    // If standard error was closed, the file has its descriptor and would receive the message.
    if (descriptor >= 0)
      close(descriptor);
    tiger_runtime_error(location, "cannot %s '%s': %s", verb, formatPath(path),
                        std::strerror(errorNumber));
  }

private:
  static inline char path[PATH_MAX + 1];
  const char *verb;
  SourceLocation location;
  int descriptor = -1;
};

} // namespace

int32_t tiger_file_exists(String path, const char *file, int32_t line, int32_t column) {
  return FileOperation("access", path, {file, line, column}).isExistingFile();
}

String tiger_read_file(String path, const char *file, int32_t line, int32_t column) {
  FileOperation operation("read", path, {file, line, column});
  const int descriptor = operation.openFile(O_RDONLY);
  struct stat64 status{};
  if (fstat64(descriptor, &status) != 0)
    operation.reportError(errno);
  if (status.st_size > INT32_MAX)
    operation.reportError(EFBIG);

  // The size is only an estimate: it is 0 for a pipe and under /proc, and the file may change. So
  // reads continue until end of file, and use `overflow` when `text` has no spare capacity.
  String text = reserveString(getEmptyString(), static_cast<int32_t>(status.st_size));
  static char overflow[size_t{16} * 1024 + stringPadding];
  while (true) {
    const bool isFull = text.spareCapacity == 0;
    const auto count = static_cast<int32_t>(
        isFull ? readBytes(descriptor, overflow, sizeof overflow - stringPadding)
               : readBytes(descriptor, getEnd(text), text.spareCapacity));
    if (count == 0)
      break;
    if (count < 0 || count > INT32_MAX - text.size)
      operation.reportError(count < 0 ? errno : EFBIG);
    text = isFull ? tiger_append_string(reserveString(text, count), {overflow, count, 0})
                  : commitAppend(text, count);
  }
  operation.closeFile();
  return text.size == 0 ? getEmptyString() : text;
}

void tiger_write_file(String path, String text, const char *file, int32_t line, int32_t column) {
  FileOperation operation("write", path, {file, line, column});
  if (!tryWriteAllBytes(operation.openFile(O_WRONLY | O_CREAT | O_TRUNC), text.bytes, text.size))
    operation.reportError(errno);
  operation.closeFile();
}

} // namespace dtiger::runtime

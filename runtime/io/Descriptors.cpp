#include "runtime/io/Descriptors.h"

#include <cerrno>
#include <poll.h>
#include <unistd.h>

namespace dtiger::runtime {
namespace {

/// Returns whether `errno` indicates that a failed read or write should be retried. After EAGAIN,
/// first waits until `descriptor` is ready for `event`.
bool waitIfRetryable(int descriptor, short event) {
  if (errno != EAGAIN)
    return errno == EINTR;
  pollfd pollRequest{descriptor, event, 0};
  poll(&pollRequest, 1, -1);
  return true;
}

} // namespace

ssize_t readBytes(int descriptor, char *bytes, size_t count) {
  ssize_t readCount = 0;
  do
    readCount = read(descriptor, bytes, count);
  while (readCount < 0 && waitIfRetryable(descriptor, POLLIN));
  return readCount;
}

bool tryWriteAllBytes(int descriptor, const char *bytes, size_t count) {
  while (count > 0) {
    const ssize_t writtenCount = write(descriptor, bytes, count);
    if (writtenCount >= 0) {
      bytes += writtenCount;
      count -= writtenCount;
    } else if (!waitIfRetryable(descriptor, POLLOUT)) {
      return false;
    }
  }
  return true;
}

} // namespace dtiger::runtime

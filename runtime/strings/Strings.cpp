// The comparison of strings beyond their first word, and their conversion from and to ints and C
// strings.
#include "runtime/strings/Strings.h"

#include "runtime/gc/Heap.h"
#include "runtime/strings/StringBuffer.h"

#include <bit>
#include <charconv>

namespace dtiger::runtime {
namespace {

[[gnu::noinline]] int32_t compareLongStrings(String left, String right) {
  const int order = std::memcmp(left.bytes, right.bytes, std::min(left.size, right.size));
  return order != 0 ? order : left.size - right.size;
}

} // namespace

int32_t tiger_equal_slow(const char *left, const char *right, int32_t size) {
  if (size > 2 * wordSize)
    return std::memcmp(left, right, size) == 0;
  const auto getDifference = [&](int32_t offset) {
    return loadUnalignedWord<uint64_t>(left + offset) ^ loadUnalignedWord<uint64_t>(right + offset);
  };
  return (getDifference(0) | getDifference(size - wordSize)) == 0;
}

int32_t tiger_compare_slow(String left, String right) {
  const int32_t commonSize = std::min(left.size, right.size);
  if (commonSize > 2 * wordSize)
    return compareLongStrings(left, right);
  if (commonSize > wordSize) {
    const auto leftWord = loadUnalignedWord<uint64_t>(left.bytes + commonSize - wordSize);
    const auto rightWord = loadUnalignedWord<uint64_t>(right.bytes + commonSize - wordSize);
    if (leftWord != rightWord)
      return std::byteswap(leftWord) < std::byteswap(rightWord) ? -1 : 1;
  }
  return left.size - right.size;
}

String tiger_append_int(String buffer, int32_t value) {
  if (!canAppend(buffer, maxIntTextSize)) [[unlikely]] {
    char digits[maxIntTextSize + stringPadding]{};
    const char *end = std::to_chars(digits, digits + maxIntTextSize, value).ptr;
    const auto count = static_cast<int32_t>(end - digits);
    return tiger_append_string(reserveString(buffer, count), {digits, count, 0});
  }
  char *begin = getEnd(buffer);
  const char *end = std::to_chars(begin, begin + maxIntTextSize, value).ptr;
  return commitAppend(buffer, static_cast<int32_t>(end - begin));
}

int32_t tiger_parse_int(String text, int32_t fallback) {
  // `from_chars` accepts a minus sign, but no plus sign.
  const bool hasPlusSign = text.size > 1 && text.bytes[0] == '+' && text.bytes[1] != '-';
  int32_t value = 0;
  const auto [end, error] = std::from_chars(text.bytes + hasPlusSign, getEnd(text), value);
  return error == std::errc() && end == getEnd(text) ? value : fallback;
}

const char *tiger_to_c_string(String text) {
  char *copy =
      currentHeap->allocateObject(ObjectKind::PointerFree, text.size + size_t{1}, {}, text.bytes)
          .start;
  std::memcpy(copy, text.bytes, text.size);
  copy[text.size] = '\0';
  return copy;
}

String tiger_from_c_string(const char *text) {
  return text ? createString(text, std::strlen(text)) : getEmptyString();
}

} // namespace dtiger::runtime

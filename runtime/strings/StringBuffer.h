// The buffers that `concat` writes. Next to the string bytes is spare capacity, and beyond that a
// capacity word of `stringPadding` bytes, which stores the current size of the spare capacity:
// positive after the bytes, and negative before them. A string whose `spareCapacity` equals the
// capacity word is adjacent to the spare capacity, and can be extended in place without changing
// any other string. A loop of appends or of prepends therefore takes linear time.
//
// A buffer of up to `smallBufferSize` bytes has at most one capacity word. A larger one has a
// capacity word at each end of its cell, where the slow path finds the one that `spareCapacity`
// does not describe. A string can therefore grow at both ends, and a substring at the end that it
// shares.
#pragma once

#include "runtime/abi/Abi.h"

#include <cstring>

namespace dtiger::runtime {

constexpr int32_t wordSize = stringPadding;
constexpr int32_t smallBufferSize = 4 * wordSize;

inline char *getBegin(String text) { return const_cast<char *>(text.bytes); }
inline char *getEnd(String text) { return getBegin(text) + static_cast<uint32_t>(text.size); }

/// Returns whether `text` is nonempty and fits in one word.
inline bool isShortString(String text) {
  return static_cast<uint32_t>(text.size - 1) < stringPadding;
}

template <typename Word> Word loadUnalignedWord(const char *address) {
  Word word = 0;
  std::memcpy(&word, address, sizeof word);
  return word;
}

template <typename Word> void storeUnalignedWord(char *address, Word word) {
  std::memcpy(address, &word, sizeof word);
}

inline void copyWord(char *destination, const char *source) {
  storeUnalignedWord(destination, loadUnalignedWord<uint64_t>(source));
}

/// Copies exactly `text.size` bytes, between one and four words, to `destination`.
[[gnu::always_inline]] inline void copyWords(char *destination, String text) {
  if (text.size > 2 * wordSize) {
    std::memcpy(destination, text.bytes, 2 * wordSize);
    std::memcpy(destination + text.size - 2 * wordSize, getEnd(text) - 2 * wordSize, 2 * wordSize);
  } else {
    copyWord(destination, text.bytes);
    copyWord(destination + text.size - wordSize, getEnd(text) - wordSize);
  }
}

/// Copies `text`, which has at most `smallBufferSize` bytes, to `destination`. A
/// whole word is stored even if `text` is shorter.
[[gnu::always_inline]] inline void copySmallString(char *destination, String text) {
  if (text.size <= wordSize) [[likely]]
    copyWord(destination, text.bytes);
  else
    copyWords(destination, text);
}

/// Shifts the low `size` bytes of `word` to its high bytes, which are last in little-endian order.
inline uint64_t shiftToHighBytes(uint64_t word, int32_t size) { return word << (64 - 8 * size); }

inline char *getTrailingCapacityWord(String text) { return getEnd(text) + text.spareCapacity; }
inline char *getLeadingCapacityWord(String text) {
  return getBegin(text) + text.spareCapacity - stringPadding;
}

/// Returns whether `count` bytes can be appended to `text` in place. `count` must be positive.
inline bool canAppend(String text, int32_t count) {
  return count <= text.spareCapacity &&
         loadUnalignedWord<int32_t>(getTrailingCapacityWord(text)) == text.spareCapacity;
}

inline bool hasLeadingCapacity(String text) {
  return text.spareCapacity < 0 && text.spareCapacity != viewCapacity;
}

/// Returns whether `count` bytes can be prepended to `text` in place. `count` must be positive.
inline bool canPrepend(String text, int32_t count) {
  return hasLeadingCapacity(text) && count + text.spareCapacity <= 0 &&
         loadUnalignedWord<int32_t>(getLeadingCapacityWord(text)) == text.spareCapacity;
}

/// Returns `text` with `sizeChange`, which is not negative, added to its size and `capacityChange`
/// to its spare capacity. The two fields share a register, so one addition updates both.
inline String resizeString(String text, uint32_t sizeChange, int64_t capacityChange) {
  char *fields = reinterpret_cast<char *>(&text.size);
  storeUnalignedWord(fields, loadUnalignedWord<uint64_t>(fields) + sizeChange +
                                 (static_cast<uint64_t>(capacityChange) << 32));
  return text;
}

/// Updates the capacity word, and returns `text` extended by the `count` bytes written after it.
inline String commitAppend(String text, int32_t count) {
  storeUnalignedWord(getTrailingCapacityWord(text), text.spareCapacity - count);
  return resizeString(text, count, -int64_t{static_cast<uint32_t>(count)});
}

/// Updates the capacity word, and returns `text` extended by the `count` bytes written before it.
inline String commitPrepend(String text, int32_t count) {
  storeUnalignedWord(getLeadingCapacityWord(text), text.spareCapacity + count);
  text.bytes -= static_cast<uint32_t>(count);
  return resizeString(text, count, static_cast<uint32_t>(count));
}

/// Appends the short string `right` to `left` in place. The store of a whole word may overwrite the
/// capacity word, which `commitAppend` then rewrites.
[[gnu::always_inline]] inline String appendShortString(String left, String right) {
  copyWord(getEnd(left), right.bytes);
  return commitAppend(left, right.size);
}

/// Prepends the short string `left` to `right` in place. The store of a whole word may overwrite
/// the capacity word, which `commitPrepend` then rewrites.
[[gnu::always_inline]] inline String prependShortString(String left, String right) {
  storeUnalignedWord(getBegin(right) - stringPadding,
                     shiftToHighBytes(loadUnalignedWord<uint64_t>(left.bytes), left.size));
  return commitPrepend(right, left.size);
}

} // namespace dtiger::runtime

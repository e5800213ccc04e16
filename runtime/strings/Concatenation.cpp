// The string operations that allocate a buffer or extend one. Their fast paths are in
// abi/Inline.cpp. The case of a small string in a free cell makes no call, and so needs no stack
// frame; every other case is a tail call.
#include "runtime/gc/Heap.h"
#include "runtime/strings/StringBuffer.h"
#include "runtime/strings/Strings.h"

namespace dtiger::runtime {
namespace {

constexpr int32_t smallCapacity = smallBufferSize - wordSize;
/// The value of a capacity word whose spare capacity can no longer be used.
constexpr int32_t sealedCapacity = INT32_MIN;
/// No space is reserved for later operands whose total size exceeds this and that of the earlier
/// ones. One of them may be growing in a loop, and must then be extended instead of copied.
constexpr int64_t maxSpeculativeReserve = 1024;

/// `right` must be nonempty and fit in the spare capacity of `left`.
[[gnu::always_inline]] inline String appendStringInPlace(String left, String right) {
  if (right.size <= smallBufferSize)
    copySmallString(getEnd(left), right);
  else
    std::memcpy(getEnd(left), right.bytes, right.size);
  return commitAppend(left, right.size);
}

/// `left` must be nonempty and fit in the spare capacity of `right`.
[[gnu::always_inline]] inline String prependStringInPlace(String left, String right) {
  if (isShortString(left))
    return prependShortString(left, right);
  if (left.size <= smallBufferSize)
    copyWords(getBegin(right) - left.size, left);
  else
    std::memcpy(getBegin(right) - left.size, left.bytes, left.size);
  return commitPrepend(right, left.size);
}

/// Returns an empty string in a new buffer, with `leadingCapacity` spare bytes before it and at
/// least `capacity` after it. `firstRoot` and `secondRoot` point to the bytes that will be copied.
[[gnu::always_inline]] inline String allocateBuffer(int32_t leadingCapacity, int32_t capacity,
                                                    const char *firstRoot,
                                                    const char *secondRoot = nullptr) {
  const bool isSmall = leadingCapacity + capacity <= smallCapacity && leadingCapacity == 0;
  const size_t offset = isSmall ? 0 : size_t{wordSize} + leadingCapacity;
  const Allocation allocation = currentHeap->allocateObject(
      ObjectKind::PointerFree, isSmall ? smallBufferSize : offset + capacity + wordSize, {},
      firstRoot, secondRoot);
  const auto spareCapacity = static_cast<int32_t>(allocation.size - offset - wordSize);
  storeUnalignedWord(allocation.start, -leadingCapacity);
  storeUnalignedWord(allocation.start + offset + spareCapacity, spareCapacity);
  return {allocation.start + offset, 0, spareCapacity};
}

void checkStringSize(size_t size) {
  if (size > INT32_MAX)
    tiger_runtime_error({}, "out of memory: a string of %zu bytes exceeds the maximum size of %d",
                        size, INT32_MAX);
}

/// Returns the cell of the buffer that `text` may keep alive: one that is less than four times its
/// size. The result is empty if there is none.
[[gnu::always_inline]] inline std::span<char> findRetainableBuffer(String text) {
  const std::span<char> cell = currentHeap->findObjectBytes(text.bytes);
  return static_cast<size_t>(text.size) > cell.size() / 4 ? cell : std::span<char>();
}

/// One end of a string, in a buffer that has a capacity word at both ends.
struct BufferEnd {
  /// Null if the string is not in such a buffer, or if that end of the buffer is sealed.
  char *capacityWord = nullptr;
  int32_t spareCapacity = 0; ///< Not negative at either end.
  int32_t usedSize = 0; ///< The bytes of other strings between the string and the spare capacity.

  /// Returns whether no string has been extended past this end, so that it may be growing in a
  /// loop.
  bool isOutermost() const { return capacityWord && usedSize == 0; }
};

[[gnu::always_inline]] inline BufferEnd findBufferEnd(String text, std::span<char> cell,
                                                      bool isTrailing) {
  if (cell.size() <= smallBufferSize)
    return {};
  char *capacityWord = isTrailing ? std::to_address(cell.end()) - wordSize : cell.data();
  const auto capacity = loadUnalignedWord<int32_t>(capacityWord);
  if (capacity == sealedCapacity)
    return {};
  const auto distance = static_cast<int32_t>(isTrailing ? capacityWord - getEnd(text)
                                                        : text.bytes - capacityWord - wordSize);
  const int32_t spareCapacity = isTrailing ? capacity : -capacity;
  return {capacityWord, spareCapacity, distance - spareCapacity};
}

/// Returns the spare capacity for a copy of `size` bytes of the string that has `end` in `cell`,
/// and seals that end. Only the first copy counts as growing: many strings that start with one long
/// prefix would otherwise each waste their spare capacity.
int32_t claimGrowthCapacity(const BufferEnd &end, std::span<char> cell, int32_t size) {
  if (end.isOutermost())
    storeUnalignedWord(end.capacityWord, sealedCapacity);
  else if (cell.empty() || cell.size() > smallBufferSize)
    return 0;
  return std::min(size / 2, INT32_MAX - size);
}

/// Returns how much of `extraSize` to reserve after `size` bytes.
int32_t getReservedSize(int32_t size, int64_t extraSize) {
  return extraSize > maxSpeculativeReserve && extraSize > size
             ? 0
             : static_cast<int32_t>(std::min<int64_t>(extraSize, INT32_MAX - size));
}

/// Returns `text` in a form that may be stored. A view could keep a large buffer alive.
[[gnu::noinline]] String retainString(String text) {
  if (text.spareCapacity != viewCapacity)
    return text;
  return text.size == 0 ? getEmptyString() : tiger_substring(text, 0, text.size);
}

/// Concatenates two nonempty strings. The longer one is extended if possible. Otherwise the new
/// buffer's spare capacity is next to the shorter one, where the string is likely to grow again.
[[gnu::noinline]] String concatLongStrings(String left, String right, int64_t extraSize) {
  if (canAppend(left, right.size))
    return appendStringInPlace(left, right);
  if (canPrepend(right, left.size))
    return prependStringInPlace(left, right);
  checkStringSize(static_cast<size_t>(left.size) + right.size);
  const int32_t size = left.size + right.size;
  const bool isAppend = left.size >= right.size;
  const String longer = isAppend ? left : right;
  const String shorter = isAppend ? right : left;
  const std::span<char> cell = findRetainableBuffer(longer);
  const BufferEnd end = findBufferEnd(longer, cell, isAppend);
  if (end.isOutermost() && shorter.size <= end.spareCapacity)
    return isAppend ? appendStringInPlace({left.bytes, left.size, end.spareCapacity}, right)
                    : prependStringInPlace(left, {right.bytes, right.size, -end.spareCapacity});
  // The bytes that a substring has removed are still in the buffer, as when a lexer pushes back a
  // character.
  if (shorter.size <= end.usedSize && std::memcmp(isAppend ? getEnd(left) : right.bytes - left.size,
                                                  shorter.bytes, shorter.size) == 0)
    return {isAppend ? left.bytes : right.bytes - left.size, size, viewCapacity};

  const int32_t reservedSize = getReservedSize(size, extraSize);
  const int32_t growth = claimGrowthCapacity(end, cell, size + reservedSize);
  // A string that has spare capacity at its other end is growing there too.
  const BufferEnd otherEnd = findBufferEnd(longer, cell, !isAppend);
  const bool growsAtBothEnds = otherEnd.isOutermost() && otherEnd.spareCapacity > 0;
  const int32_t otherGrowth = growsAtBothEnds ? growth / 2 : 0;
  const int32_t trailingCapacity = reservedSize + (isAppend ? growth - otherGrowth : otherGrowth);
  int32_t leadingCapacity = isAppend ? otherGrowth : growth - otherGrowth;
  if (!isAppend)
    leadingCapacity += static_cast<int32_t>(
        getCellPadding(size_t{2} * wordSize + leadingCapacity + size + trailingCapacity));
  const String buffer =
      allocateBuffer(leadingCapacity, size + trailingCapacity, left.bytes, right.bytes);
  const String result = appendStringInPlace(appendStringInPlace(buffer, left), right);
  return isAppend || reservedSize > 0 ? result : String{result.bytes, size, -leadingCapacity};
}

/// Concatenates `left` and the nonempty `right` in `cell`, a small buffer.
[[gnu::always_inline]] inline String fillSmallBuffer(char *cell, String left, String right,
                                                     bool isAppend) {
  const int32_t size = left.size + right.size;
  if (isAppend) {
    copySmallString(cell, left);
    copySmallString(cell + static_cast<uint32_t>(left.size), right);
    storeUnalignedWord(cell + smallCapacity, smallCapacity - size);
    return {cell, size, smallCapacity - size};
  }
  char *begin = cell + smallBufferSize;
  for (const String &text : {right, left}) {
    if (text.size <= wordSize)
      storeUnalignedWord(begin - wordSize,
                         shiftToHighBytes(loadUnalignedWord<uint64_t>(text.bytes), text.size));
    else
      copyWords(begin - static_cast<uint32_t>(text.size), text);
    begin -= static_cast<uint32_t>(text.size);
  }
  storeUnalignedWord(cell, size - smallCapacity);
  return {begin, size, size - smallCapacity};
}

[[gnu::noinline]] String concatAfterRefill(String left, String right, bool isAppend) {
  return fillSmallBuffer(getBegin(allocateBuffer(0, smallCapacity, left.bytes, right.bytes)), left,
                         right, isAppend);
}

[[gnu::always_inline]] inline String concatSmallStrings(String left, String right, bool isAppend) {
  char *cell = currentHeap->tryAllocateBytes(smallBufferSize);
  return cell ? fillSmallBuffer(cell, left, right, isAppend)
              : concatAfterRefill(left, right, isAppend);
}

[[gnu::noinline]] String prependInSmallBuffer(String left, String right) {
  return concatSmallStrings(left, right, /*isAppend=*/false);
}

/// The cases of `tiger_concat_slow` in which an operand is empty or exceeds one word, or in which
/// `extraSize` does.
[[gnu::noinline]] String concatAnyStrings(String left, String right, int64_t extraSize) {
  if (right.size == 0) [[unlikely]]
    return retainString(left);
  if (left.size == 0) {
    if (right.spareCapacity != viewCapacity)
      return right;
    if (right.size == 1 || right.size > smallCapacity)
      return retainString(right);
    // A loop of appends starts like this, so the copy of the view gets spare capacity.
    return concatSmallStrings({right.bytes, 0, 0}, right, /*isAppend=*/true);
  }
  if (int64_t{left.size} + right.size + extraSize > smallCapacity)
    return concatLongStrings(left, right, extraSize);
  if (left.size < right.size && extraSize == 0)
    return prependInSmallBuffer(left, right);
  return concatSmallStrings(left, right, /*isAppend=*/true);
}

/// A slice is copied only if it is at most a quarter of its buffer, so a loop that removes one byte
/// per iteration takes linear time.
[[gnu::noinline]] String shareOrCopySlice(String slice) {
  if (!currentHeap->getBlockSpace().contains(slice.bytes) || !findRetainableBuffer(slice).empty())
    return slice;
  return appendStringInPlace(allocateBuffer(0, slice.size, slice.bytes), slice);
}

[[gnu::noinline]] String copySliceAfterRefill(String slice) {
  char *cell =
      currentHeap->allocateObject(ObjectKind::PointerFree, slice.size, {}, slice.bytes).start;
  copyWords(cell, slice);
  return {cell, slice.size, 0};
}

} // namespace

SizeClassAllocator tiger_short_string_allocator{
    {stringPadding, 0, 0}, ObjectKind::PointerFree, nullptr, nullptr, nullptr, nullptr};

// A copy of a few words costs less than finding the size of the parent.
String tiger_retain_large_slice(const char *bytes, int32_t count) {
  const String slice{bytes, count, viewCapacity};
  if (count > smallBufferSize)
    return shareOrCopySlice(slice);
  char *cell =
      currentHeap->tryAllocateBytes(count <= 2 * wordSize ? 2 * wordSize : smallBufferSize);
  if (!cell)
    return copySliceAfterRefill(slice);
  copyWords(cell, slice);
  return {cell, count, 0};
}

String tiger_concat_slow(String left, String right, int64_t extraSize) {
  if (!isShortString(left) || !isShortString(right) || static_cast<uint64_t>(extraSize) > wordSize)
    return concatAnyStrings(left, right, extraSize);
  // The assumptions remove the copies of longer strings.
  [[assume(left.size <= wordSize && right.size <= wordSize)]];
  if (left.size < right.size && extraSize == 0)
    return concatSmallStrings(left, right, /*isAppend=*/false);
  return concatSmallStrings(left, right, /*isAppend=*/true);
}

String reserveString(String prefix, int32_t extraSize) {
  if (extraSize == 0)
    return retainString(prefix);
  if (canAppend(prefix, extraSize))
    return prefix;
  int32_t capacity = prefix.size + std::min(extraSize, INT32_MAX - prefix.size);
  if (prefix.size > wordSize) {
    const std::span<char> cell = findRetainableBuffer(prefix);
    const BufferEnd end = findBufferEnd(prefix, cell, /*isTrailing=*/true);
    if (end.isOutermost() && extraSize <= end.spareCapacity)
      return {prefix.bytes, prefix.size, end.spareCapacity};
    capacity += std::min(claimGrowthCapacity(end, cell, prefix.size), INT32_MAX - capacity);
  }
  const String buffer = allocateBuffer(0, capacity, prefix.bytes);
  return prefix.size == 0 ? buffer : appendStringInPlace(buffer, prefix);
}

String tiger_reserve_string(String prefix, int64_t extraSize) {
  return reserveString(prefix, getReservedSize(prefix.size, extraSize));
}

String tiger_append_string(String buffer, String text) {
  return text.size != 0 && canAppend(buffer, text.size) ? appendStringInPlace(buffer, text)
                                                        : tiger_concat(buffer, text);
}

String createString(const char *bytes, size_t size) {
  checkStringSize(size);
  const auto count = static_cast<int32_t>(size);
  if (count <= 1)
    return tiger_substring({bytes, 1, 0}, 0, count);
  // `appendStringInPlace` would read padding bytes.
  if (count <= smallBufferSize) {
    char *cell = currentHeap->allocateObject(ObjectKind::PointerFree, size, {}, bytes).start;
    return {static_cast<char *>(std::memcpy(cell, bytes, size)), count, 0};
  }
  const String buffer = allocateBuffer(0, count, bytes);
  std::memcpy(getEnd(buffer), bytes, size);
  return commitAppend(buffer, count);
}

} // namespace dtiger::runtime

// The fast paths. This file is compiled twice: into the archive, for unoptimised programs, and into
// bitcode that the optimiser inlines. It may refer only to symbols that Abi.h declares.
#include "runtime/abi/Abi.h"
#include "runtime/gc/Bitmap.h"
#include "runtime/gc/SizeClassAllocator.h"
#include "runtime/io/OutputBuffer.h"
#include "runtime/strings/StringBuffer.h"

#include <algorithm>
#include <array>
#include <bit>

/// Prevents Clang from inlining an `Inlining::Late` function into its `Inlining::Early` callers.
#define INLINED_LATE [[gnu::noinline]]

namespace dtiger::runtime {
namespace {

/// The one-byte strings, each zero-padded to a word, so that a load of any width from an entry
/// returns the entry's index. The optimiser recognises the table by its symbol name.
constexpr std::array<uint64_t, 257> characterTable asm("tiger.characters") = [] {
  std::array<uint64_t, 257> table{};
  for (unsigned code = 0; code < 256; ++code)
    table[code] = code;
  return table;
}();

/// Returns the string that consists of `code` if `size` is 1, or the empty string if `size` is 0.
String getCharacterString(uint8_t code, int32_t size) {
  return {reinterpret_cast<const char *>(&characterTable[code]), size, 0};
}

/// Returns the first word of `text`, zero-padded, as an integer with the same sort order.
uint64_t getSortKey(String text) {
  static constexpr uint64_t masks[] asm("tiger.masks") = {
      0,         0xff, 0xffff, 0xffffff, 0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
      UINT64_MAX};
  return std::byteswap(loadUnalignedWord<uint64_t>(text.bytes) &
                       masks[std::min<uint32_t>(text.size, stringPadding)]);
}

} // namespace

void *tiger_allocate(SizeClassAllocator *allocator, int64_t size) {
  return allocateCell(*allocator, size);
}

void tiger_write_barrier(void *object, void *slot) {
  if (isMarked(object))
    addToRememberedSet(slot);
}

void tiger_write_barrier_outlined(void *object, void *slot) {
  if (isMarked(object))
    tiger_remember_slot(slot);
}

void tiger_write_barrier_range(void *array, char *firstSlot, char *endSlot, int32_t stride) {
  if (firstSlot != endSlot && isMarked(array))
    tiger_remember_slots(firstSlot, endSlot, stride);
}

int32_t tiger_size(String text) { return text.size; }

int32_t tiger_ord(String text) {
  const auto firstByte = static_cast<uint8_t>(text.bytes[0]);
  return text.size == 0 ? -1 : firstByte;
}

String tiger_chr(int32_t code) { return getCharacterString(code, 1); }

String tiger_substring_view(String text, int32_t first, int32_t count) {
  return {text.bytes + static_cast<uint32_t>(first), count, viewCapacity};
}

INLINED_LATE String tiger_retain_slice(const char *bytes, int32_t count) {
  // Copying one word costs no more than sharing it, and lets the collector free the parent.
  if (count <= int32_t{stringPadding}) {
    const auto word = loadUnalignedWord<uint64_t>(bytes);
    char *copy = allocateCell(tiger_short_string_allocator, stringPadding);
    storeUnalignedWord(copy, word);
    return {copy, count, 0};
  }
  return tiger_retain_large_slice(bytes, count);
}

String tiger_substring(String text, int32_t first, int32_t count) {
  const char *bytes = tiger_substring_view(text, first, count).bytes;
  return count <= 1 ? getCharacterString(bytes[0], count) : tiger_retain_slice(bytes, count);
}

[[gnu::always_inline]] String tiger_concat_first(String left, String right, int64_t extraSize) {
  if (isShortString(right) && canAppend(left, right.size))
    return appendShortString(left, right);
  // The first test of `canPrepend` folds if `right` is a literal, a character or a view.
  if (hasLeadingCapacity(right) && isShortString(left) && canPrepend(right, left.size))
    return prependShortString(left, right);
  return tiger_concat_slow(left, right, extraSize);
}

String tiger_concat(String left, String right) { return tiger_concat_first(left, right, 0); }

int32_t tiger_equal(String left, String right) {
  if (left.size != right.size)
    return 0;
  if (!isShortString(right))
    return right.size == 0 ? 1 : tiger_equal_slow(left.bytes, right.bytes, right.size);
  return shiftToHighBytes(loadUnalignedWord<uint64_t>(left.bytes) ^
                              loadUnalignedWord<uint64_t>(right.bytes),
                          right.size) == 0;
}

int32_t tiger_compare(String left, String right) {
  const uint64_t leftKey = getSortKey(left);
  const uint64_t rightKey = getSortKey(right);
  if (leftKey != rightKey) [[likely]]
    return leftKey < rightKey ? -1 : 1;
  return tiger_compare_slow(left, right);
}

int32_t tiger_compare_byte(String left, String right) {
  const int32_t difference = tiger_ord(left) - tiger_ord(right);
  return difference != 0 ? difference : left.size - right.size;
}

void tiger_print(String text) {
  char *cursor = tiger_output.cursor;
  if (!isShortString(text) || cursor >= tiger_output.limit) {
    tiger_print_slow(text);
    return;
  }
  std::memcpy(cursor, text.bytes, stringPadding);
  commitOutput(cursor + text.size);
}

INLINED_LATE int32_t tiger_read_byte() {
  if (tiger_input.cursor == tiger_input.limit) [[unlikely]]
    return tiger_read_byte_slow();
  return static_cast<uint8_t>(*tiger_input.cursor++);
}

String tiger_getchar() {
  const int32_t code = tiger_read_byte();
  return getCharacterString(code, code >= 0);
}

} // namespace dtiger::runtime

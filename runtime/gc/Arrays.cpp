// The entry points that allocate arrays and read their lengths.
#include "runtime/gc/Heap.h"

#include <algorithm>
#include <cstring>

namespace dtiger::runtime {
namespace {

constexpr size_t maxUnitFillSize = 160;

/// Stores `value` in the elements of `array`, a small object, in units of its alignment. The
/// last unit may include padding. That saves the unpredictable branches of a remainder loop.
template <typename Element> void fillSmallArray(Array *array, Element value) {
  std::array<Element, alignof(Array) / sizeof(Element)> unit;
  unit.fill(value);
  const char *end =
      reinterpret_cast<char *>(reinterpret_cast<Element *>(array + 1) + array->length);
#pragma clang loop unroll(disable) vectorize(disable)
  for (char *next = reinterpret_cast<char *>(array + 1); next < end; next += sizeof unit)
    std::memcpy(next, static_cast<const void *>(&unit), sizeof unit);
}

/// Returns an array of `length` copies of `value`. If `isZeroValue`, zeroed memory is not written.
/// `valuePointer` is the pointer in `value`, if it has one.
template <typename Element>
Array *createArray(ObjectKind kind, int32_t length, Element value, const void *valuePointer,
                   bool isZeroValue, const SourceLocation &location) {
  // The extra byte makes a past-the-end pointer an interior pointer, which keeps the array alive.
  // NOLINTNEXTLINE(bugprone-sizeof-expression): `Element` may be a pointer type.
  const uint64_t size = sizeof(Array) + static_cast<uint64_t>(length) * sizeof(Element) + 1;
  const Allocation allocation = currentHeap->allocateObject(kind, size, location, valuePointer);
  auto *array = reinterpret_cast<Array *>(allocation.start);
  array->length = length;
  auto *elements = reinterpret_cast<Element *>(array + 1);
  if (size <= maxUnitFillSize)
    fillSmallArray(array, value);
  else if (!isZeroValue)
    std::fill_n(elements, length, value);
  else if (!allocation.isZeroed)
    std::fill_n(elements, length, Element{});
  return array;
}

} // namespace

Array *tiger_new_int_array(int32_t length, int32_t value, const char *file, int32_t line,
                           int32_t column) {
  return createArray(ObjectKind::PointerFree, length, value, nullptr, value == 0,
                     {file, line, column});
}

Array *tiger_new_int8_array(int32_t length, int32_t value, const char *file, int32_t line,
                            int32_t column) {
  return createArray(ObjectKind::PointerFree, length, static_cast<int8_t>(value), nullptr,
                     value == 0, {file, line, column});
}

Array *tiger_new_int16_array(int32_t length, int32_t value, const char *file, int32_t line,
                             int32_t column) {
  return createArray(ObjectKind::PointerFree, length, static_cast<int16_t>(value), nullptr,
                     value == 0, {file, line, column});
}

Array *tiger_new_reference_array(int32_t length, void *value, const char *file, int32_t line,
                                 int32_t column) {
  return createArray(ObjectKind::ReferenceArray, length, value, value, !value,
                     {file, line, column});
}

Array *tiger_new_string_array(int32_t length, String value, const char *file, int32_t line,
                              int32_t column) {
  return createArray(ObjectKind::StringArray, length, value, value.bytes, false,
                     {file, line, column});
}

int32_t tiger_min_row_length(const char *rows, int64_t stride, int64_t lastIndex) {
  int32_t minLength = INT32_MAX;
  for (int64_t index = 0; index <= lastIndex; ++index)
    minLength = std::min(
        minLength,
        (*reinterpret_cast<Array *const *>(rows + static_cast<ptrdiff_t>(index * stride)))->length);
  return minLength;
}

} // namespace dtiger::runtime

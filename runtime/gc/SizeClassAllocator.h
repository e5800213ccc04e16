// Bump allocation from a `SizeClassAllocator`, and the size classes of arrays and string buffers.
#pragma once

#include "runtime/abi/Abi.h"

#include <bit>

namespace dtiger::runtime {

/// The processor's own prefetcher stops at the end of each page.
inline void prefetchFreeCells(const char *cursor) {
  constexpr size_t prefetchDistance = 512;
  __builtin_prefetch(cursor + prefetchDistance, /*rw=*/1);
}

/// Returns a cell of `size` bytes, the cell size of `allocator`. A free run is a whole number of
/// cells, so `cursor` reaches `limit` exactly. Where this is inlined into a program, the compiler
/// fills in the root frame.
inline char *allocateCell(SizeClassAllocator &allocator, size_t size) {
  char *cell = allocator.cursor;
  if (cell == allocator.limit) [[unlikely]]
    cell = tiger_refill_allocator(&allocator, nullptr, 0);
  allocator.cursor = cell + size;
  prefetchFreeCells(cell);
  return cell;
}

inline const SlotSegment *getSlotSegments(const SizeClassAllocator &allocator) {
  return allocator.objectKind != ObjectKind::Instance
             ? nullptr
             : reinterpret_cast<const SlotSegment *>(reinterpret_cast<const char *>(&allocator) +
                                                     slotSegmentsOffset);
}

/// The first `linearClassCount` size classes are 16 bytes apart. Above them, there are four classes
/// per power of two, each increased by `sizeClassOffset` bytes: an array of 1024 elements then fits
/// with its header, and the rows of a matrix do not all start in the same few cache sets.
constexpr size_t sizeClassOffset = 48;
constexpr unsigned linearClassCount = (128 + sizeClassOffset) / 16;

/// Returns the smallest size class whose cells hold `size` bytes.
constexpr unsigned getSizeClass(size_t size) {
  if (size <= linearClassCount * size_t{16})
    return (size - 1) / 16;
  const size_t adjustedSize = size - sizeClassOffset - 1;
  const unsigned shift = std::bit_width(adjustedSize) - 3;
  return linearClassCount + (shift - 6) * 4 + (adjustedSize >> shift);
}

constexpr size_t getCellSize(unsigned sizeClass) {
  if (sizeClass < linearClassCount)
    return (sizeClass + 1) * size_t{16};
  sizeClass -= linearClassCount;
  return (size_t{sizeClass % 4 + 5} << (sizeClass / 4 + 5)) + sizeClassOffset;
}

/// An object above this size is a large object, which is allocated in dedicated blocks.
constexpr size_t maxSmallObjectSize = size_t{14} * 1024 + sizeClassOffset;
constexpr unsigned sizeClassCount = getSizeClass(maxSmallObjectSize) + 1;

/// Returns the number of bytes by which an allocation of `size` bytes is rounded up.
constexpr size_t getCellPadding(size_t size) {
  return size > maxSmallObjectSize ? 0 : getCellSize(getSizeClass(size)) - size;
}

} // namespace dtiger::runtime

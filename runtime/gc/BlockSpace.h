// The heap's address range, divided into blocks, and the side tables that describe the blocks.
// Blocks for small objects are allocated from the low end, and spans of contiguous blocks for large
// objects from the high end, so that neither kind fragments the free space of the other.
#pragma once

#include "runtime/abi/Abi.h"
#include "runtime/gc/Bitmap.h"
#include "runtime/platform/MemoryMapping.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace dtiger::runtime {

constexpr unsigned blockShift = 15;
constexpr size_t blockSize = size_t{1} << blockShift;

/// The descriptor of a block of cells with one layout, or of a span that holds one large object.
struct Block {
  ObjectLayout layout; ///< For a large object, `layout.size` is `blockSize`.
  ObjectKind objectKind;
  uint32_t sizeReciprocal; ///< 2^32 / `layout.size`, rounded up, to divide by multiplication.
  /// Varies between blocks, so that their cells map to different cache sets.
  uint32_t firstCellOffset;
  /// Every cell that starts below this offset holds an object. Of the others, only marked cells do.
  uint32_t allocationEnd;
  uint32_t spanLength;  ///< In blocks.
  uint32_t indexInSpan; ///< The span is described by its block with index 0.
  /// The offset at which the last cell that was ever used ends.
  size_t highWaterMark;
  size_t decommittedBytes;       ///< The size of the pages that `decommitEmptyPages` has released.
  size_t liveBytes;              ///< Computed by the last collection.
  SizeClassAllocator *allocator; ///< Null for a large object.
  const SlotSegment *segments;   ///< Only for `ObjectKind::Instance`.
  Block *next;                   ///< The next element of `allocator->reusableBlocks`.
};

inline size_t getLargeObjectSize(const Block &block) {
  return block.highWaterMark - block.firstCellOffset;
}

class BlockSpace {
public:
  /// Reserves about `size` bytes for the blocks and their side tables.
  explicit BlockSpace(size_t size);

  size_t getCapacity() const { return blockCount * blockSize; }
  size_t getUsedBytes() const { return usedBlockCount * blockSize - decommittedBytes; }
  size_t getCommittedBytes() const { return getUsedBytes() + freeCommittedCount * blockSize; }

  /// Makes `allocateBlock` leave a gap after each block. Reading the padding of a string could
  /// otherwise touch a quarantined block.
  void separateBlocks() { blockIndexMask = 1; }
  /// Returns a free block, or null if there is none.
  Block *allocateBlock();
  /// Returns a span of `length` free blocks, or null if there is none. Sets `isZeroed` to whether
  /// the span is known to be zero-filled.
  Block *allocateSpan(size_t length, bool &isZeroed);
  /// Frees the span that starts at `block`. Its memory stays committed.
  void freeBlock(Block &block);
  /// Decommits free blocks until at most `retainedBytes` of them are committed.
  void decommitFreeBlocks(size_t retainedBytes);

  /// Decommits the pages of the span at `block` that no marked object overlaps. They stop counting
  /// as used, so a few pinned objects or the end of a large object cannot exhaust the heap limit.
  void decommitEmptyPages(Block &block);
  /// Counts all pages of `block` as used again.
  void recommitPages(Block &block) { decommittedBytes -= std::exchange(block.decommittedBytes, 0); }

  /// Like `freeBlock`, but the span is inaccessible and unavailable until it is released.
  void quarantineBlock(Block &block);
  void releaseQuarantinedBlock(Block &block);

  bool contains(const void *address) const { return getOffset(address) < getCapacity(); }
  char *getBlockStart(const Block &block) const { return base + (&block - blocks) * blockSize; }
  Block &getBlock(const void *address) const { return blocks[getOffset(address) >> blockShift]; }

  /// Returns a `firstCellOffset` for `block`, of which `paddingBytes` belong to no cell.
  uint32_t computeFirstCellOffset(const Block &block, size_t paddingBytes) const {
    constexpr size_t cacheLineSize = 64;
    return (&block - blocks) * 7 % (paddingBytes / cacheLineSize + 1) * cacheLineSize;
  }

  /// Returns the start of the cell that contains `address`, which must be in an allocated block.
  char *findContainingCell(const void *address) const {
    const Block &block = *(&getBlock(address) - getBlock(address).indexInSpan);
    const size_t offset = std::max<size_t>(getOffset(address) % blockSize, block.firstCellOffset);
    const size_t index = (uint64_t{offset - block.firstCellOffset} * block.sizeReciprocal) >> 32;
    return getBlockStart(block) + block.firstCellOffset + index * block.layout.size;
  }

  /// Returns the object that contains `address`, or null. `address` may have any value.
  char *findContainingObject(const void *address) const {
    if (!contains(address) || states[getOffset(address) >> blockShift] != State::Used)
      return nullptr;
    char *cell = findContainingCell(address);
    return getOffset(cell) % blockSize < getBlock(cell).allocationEnd || isMarked(cell) ? cell
                                                                                        : nullptr;
  }

  std::span<uint64_t> getBitmapWords(uintptr_t bitmap, const Block &block) const {
    return {&getBitmapWord(bitmap, getBlockStart(block)), blockSize / bytesPerBitmapWord};
  }
  std::span<uint64_t> getMarkWords(const Block &block) const {
    return getBitmapWords(tiger_bitmaps.marks, block);
  }

  size_t countMarkedObjects(const Block &block) const {
    size_t objectCount = 0;
    for (const uint64_t markWord : getMarkWords(block))
      objectCount += std::popcount(markWord);
    return objectCount;
  }

  /// Calls `visit` with each marked object of `block`.
  template <typename Visitor> void forEachMarkedObject(const Block &block, Visitor visit) const {
    char *start = getBlockStart(block);
    for (const uint64_t markWord : getMarkWords(block)) {
      forEachSetBit(markWord, start, visit);
      start += bytesPerBitmapWord;
    }
  }

  /// Calls `visit` with the descriptor of each allocated block or span.
  template <typename Visitor> void forEachBlock(Visitor visit) const {
    for (size_t index = 0; index < blockCount; ++index) {
      if (index >= lowRegionEnd && index < highRegionStart)
        index = highRegionStart - 1;
      else if (states[index] == State::Used && blocks[index].indexInSpan == 0)
        visit(blocks[index]);
    }
  }

private:
  enum class State : uint8_t { Uncommitted, FreeCommitted, Quarantined, Used };

  size_t getOffset(const void *address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(base);
  }
  Block *initializeSpan(size_t firstIndex, size_t length);
  bool isFree(size_t index) const { return states[index] <= State::FreeCommitted; }
  void decommitFreeRange(size_t firstIndex, size_t endIndex);

  MemoryMapping mapping;
  size_t blockCount;
  char *base;
  Block *blocks;
  State *states;

  size_t usedBlockCount = 0;
  size_t freeCommittedCount = 0;
  size_t decommittedBytes = 0; ///< The sum over the blocks in use.
  /// No block with an index in [`lowRegionEnd`, `highRegionStart`) has ever been allocated.
  size_t lowRegionEnd = 0;
  size_t highRegionStart;
  size_t blockSearchIndex = 0; ///< Where `allocateBlock` resumes its ascending search.
  /// For each bit width of a length, how many blocks `allocateSpan` has searched from the high end.
  /// A short span thus fills an early gap, and does not split the free space after a long one.
  std::array<size_t, 32> spanSearchOffsets{};
  size_t blockIndexMask = 0; ///< `allocateBlock` skips an index that has one of these bits.
};

} // namespace dtiger::runtime

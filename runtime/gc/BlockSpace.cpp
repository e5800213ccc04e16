// One mapping holds the blocks, the two bitmaps, the block descriptors and the block states, in
// that order. A freed block stays committed until `decommitFreeBlocks` releases its memory.
#include "runtime/gc/BlockSpace.h"

#include <algorithm>
#include <utility>

namespace dtiger::runtime {
namespace {
constexpr size_t bitmapBytesPerBlock = blockSize / bytesPerBitmapWord * sizeof(uint64_t);
constexpr size_t totalBytesPerBlock = blockSize + 2 * bitmapBytesPerBlock + sizeof(Block) + 1;
/// Allows aligning the first block, and reading a word past the end of a string in the last block.
constexpr size_t mappingPadding = 2 * blockSize;
} // namespace

Bitmaps tiger_bitmaps;

BlockSpace::BlockSpace(size_t size)
    : mapping(size + 2 * mappingPadding, "heap"),
      blockCount((mapping.size() - mappingPadding) / totalBytesPerBlock),
      base(reinterpret_cast<char *>(
          roundUp(reinterpret_cast<uintptr_t>(mapping.begin()), blockSize))),
      highRegionStart(blockCount) {
  char *marks = base + getCapacity();
  char *rememberedSet = marks + blockCount * bitmapBytesPerBlock;
  blocks = reinterpret_cast<Block *>(rememberedSet + blockCount * bitmapBytesPerBlock);
  states = reinterpret_cast<State *>(blocks + blockCount);

  const uintptr_t bias = (reinterpret_cast<uintptr_t>(base) >> bitmapShift) * sizeof(uint64_t);
  tiger_bitmaps = {reinterpret_cast<uintptr_t>(marks) - bias,
                   reinterpret_cast<uintptr_t>(rememberedSet) - bias};
  // Small objects are accessed in random order, so they need huge pages sooner than arrays do.
  requestHugePages(base, marks, /*lowMargin=*/hugePageSize);
}

Block *BlockSpace::initializeSpan(size_t firstIndex, size_t length) {
  for (size_t offset = 0; offset < length; ++offset) {
    freeCommittedCount -= states[firstIndex + offset] == State::FreeCommitted;
    states[firstIndex + offset] = State::Used;
    blocks[firstIndex + offset] = {};
    blocks[firstIndex + offset].indexInSpan = offset;
  }
  usedBlockCount += length;
  blocks[firstIndex].spanLength = length;
  return &blocks[firstIndex];
}

Block *BlockSpace::allocateBlock() {
  while (blockSearchIndex < blockCount &&
         (!isFree(blockSearchIndex) || (blockSearchIndex & blockIndexMask) != 0))
    ++blockSearchIndex;
  if (blockSearchIndex == blockCount)
    return nullptr;
  lowRegionEnd = std::max(lowRegionEnd, blockSearchIndex + 1);
  return initializeSpan(blockSearchIndex, 1);
}

Block *BlockSpace::allocateSpan(size_t length, bool &isZeroed) {
  size_t &searchOffset = spanSearchOffsets[std::bit_width(length)];
  size_t firstIndex = blockCount - searchOffset;
  for (size_t freeCount = 0; freeCount < length;) {
    // Retry from the high end: searches for longer spans may have skipped `length` free blocks.
    if (firstIndex == 0)
      return std::exchange(searchOffset, 0) == 0 ? nullptr : allocateSpan(length, isZeroed);
    freeCount = isFree(--firstIndex) ? freeCount + 1 : 0;
  }
  searchOffset = blockCount - firstIndex;
  highRegionStart = std::min(highRegionStart, firstIndex);
  isZeroed = std::find(states + firstIndex, states + firstIndex + length, State::FreeCommitted) ==
             states + firstIndex + length;
  return initializeSpan(firstIndex, length);
}

void BlockSpace::freeBlock(Block &block) {
  const size_t firstIndex = &block - blocks;
  std::fill_n(states + firstIndex, block.spanLength, State::FreeCommitted);
  recommitPages(block);
  usedBlockCount -= block.spanLength;
  freeCommittedCount += block.spanLength;
  blockSearchIndex = std::min(blockSearchIndex, firstIndex);
  if (!block.allocator)
    spanSearchOffsets = {};
}

void BlockSpace::quarantineBlock(Block &block) {
  const size_t size = block.spanLength * blockSize;
  std::fill_n(states + (&block - blocks), block.spanLength, State::Quarantined);
  recommitPages(block);
  decommittedBytes += block.decommittedBytes = size;
  if (!block.allocator)
    decommitPages(getBlockStart(block), size);
  setPagesAccessible(getBlockStart(block), size, false);
}

void BlockSpace::releaseQuarantinedBlock(Block &block) {
  setPagesAccessible(getBlockStart(block), block.spanLength * blockSize, true);
  freeBlock(block);
}

void BlockSpace::decommitEmptyPages(Block &block) {
  recommitPages(block);
  char *start = getBlockStart(block);
  size_t gapStart = 0;
  const auto decommitGap = [&](size_t gapEnd) {
    const std::span pages = getWholePages(start + gapStart, gapEnd - gapStart);
    if (decommitPages(pages.data(), pages.size()))
      block.decommittedBytes += pages.size();
  };
  forEachMarkedObject(block, [&](char *object) {
    decommitGap(object - start);
    gapStart = block.allocator ? object - start + block.layout.size : block.highWaterMark;
  });
  decommitGap(block.spanLength * blockSize);
  decommittedBytes += block.decommittedBytes;
}

void BlockSpace::decommitFreeRange(size_t firstIndex, size_t endIndex) {
  const auto isFreeCommitted = [](State state) { return state == State::FreeCommitted; };
  while ((firstIndex = std::find_if(states + firstIndex, states + endIndex, isFreeCommitted) -
                       states) < endIndex) {
    const size_t runEnd =
        std::find_if_not(states + firstIndex, states + endIndex, isFreeCommitted) - states;
    // A block that shares a page with a block outside the run keeps its contents.
    const size_t blocksPerPage = std::max<size_t>(getPageSize() / blockSize, 1);
    const size_t alignedIndex = roundUp(std::exchange(firstIndex, runEnd), blocksPerPage);
    if (alignedIndex + blocksPerPage > runEnd)
      continue;
    const size_t length = roundDown(runEnd - alignedIndex, blocksPerPage);
    char *start = base + alignedIndex * blockSize;
    if (!decommitPages(start, length * blockSize))
      return;
    // The bitmap words of a free block are zero, so decommitting them does not change their value.
    for (const uintptr_t bitmap : {tiger_bitmaps.marks, tiger_bitmaps.rememberedSet})
      decommitPages(&getBitmapWord(bitmap, start), length * bitmapBytesPerBlock);
    std::fill_n(states + alignedIndex, length, State::Uncommitted);
    freeCommittedCount -= length;
  }
}

void BlockSpace::decommitFreeBlocks(size_t retainedBytes) {
  if (freeCommittedCount * blockSize <= retainedBytes)
    return;
  // Retain the free blocks nearest to the two ends, because they are allocated first.
  size_t retainCount = retainedBytes / blockSize;
  size_t lowIndex = 0;
  size_t highIndex = blockCount;
  while (retainCount > 0 && lowIndex < highIndex) {
    if (lowIndex < lowRegionEnd)
      retainCount -= states[lowIndex++] == State::FreeCommitted;
    if (retainCount > 0 && highIndex > highRegionStart)
      retainCount -= states[--highIndex] == State::FreeCommitted;
  }
  decommitFreeRange(lowIndex, std::max(lowIndex, std::min(lowRegionEnd, highIndex)));
  decommitFreeRange(std::min(highIndex, std::max(highRegionStart, lowIndex)), highIndex);
}

} // namespace dtiger::runtime

// Compaction is the two-finger algorithm, applied to the blocks of one allocator at a time.
#include "runtime/gc/Evacuator.h"

#include "runtime/gc/Marker.h"

#include <cstring>
#include <functional>
#include <tuple>

namespace dtiger::runtime {

void Evacuator::moveObject(char *object, char *freeCell) {
  Block &destination = space.getBlock(freeCell);
  const size_t size = destination.layout.size;
  space.recommitPages(destination);
  destination.highWaterMark = std::max<size_t>(destination.highWaterMark,
                                               freeCell + size - space.getBlockStart(destination));
  std::memcpy(freeCell, object, size);
  getBitmapWord(tiger_bitmaps.marks, freeCell) |= getBitMask(freeCell);
  getBitmapWord(tiger_bitmaps.marks, object) &= ~getBitMask(object);
  *reinterpret_cast<char **>(object) = freeCell;
  hasMovedObjects = true;
}

void Evacuator::compactGroup(std::span<Candidate> candidates) {
  const size_t cellSize = candidates.front().block->layout.size;
  const size_t cellsPerBlock = blockSize / cellSize;
  const Candidate *destination = candidates.data();
  const Candidate *source = &candidates.back();
  size_t cellIndex = 0;
  const auto findFreeCell = [&]() -> char * {
    for (; destination < source; ++destination, cellIndex = 0) {
      const Block &block = *destination->block;
      while (cellIndex < cellsPerBlock)
        if (char *cell =
                space.getBlockStart(block) + block.firstCellOffset + cellIndex++ * cellSize;
            !isMarked(cell))
          return cell;
    }
    return nullptr;
  };
  for (; destination < source && !source->mustStay; --source)
    space.forEachMarkedObject(*source->block, [&](char *object) {
      if (char *cell = isPinned(object) ? nullptr : findFreeCell())
        moveObject(object, cell);
    });
}

void Evacuator::compactBlocks(bool includesPinnedBlocks) {
  Vector<Candidate> candidates;
  space.forEachBlock([&](Block &block) {
    const size_t objectCount = space.countMarkedObjects(block);
    if (!block.allocator || objectCount == 0 || objectCount == blockSize / block.layout.size)
      return;
    const std::span pinWords = space.getBitmapWords(tiger_bitmaps.rememberedSet, block);
    candidates.push({&block,
                     !includesPinnedBlocks &&
                         std::ranges::any_of(pinWords, [](uint64_t word) { return word != 0; }),
                     objectCount});
  });
  std::ranges::sort(candidates, std::greater(), [](const Candidate &candidate) {
    return std::tuple(candidate.block->allocator, candidate.mustStay, candidate.objectCount);
  });
  for (Candidate *first = candidates.begin(); first != candidates.end();) {
    Candidate *end = std::find_if(first, candidates.end(), [&](const Candidate &candidate) {
      return candidate.block->allocator != first->block->allocator;
    });
    compactGroup({first, end});
    first = end;
  }
}

void Evacuator::updateSlots() {
  if (!hasMovedObjects)
    return;
  const auto getNewAddress = [](char *cell) {
    return isMarked(cell) ? cell : *reinterpret_cast<char **>(cell);
  };
  const auto updateSlotRun = [&](PointerSlots slots) {
    // Only a changed slot is stored to, so that a large array of nil stays uncommitted.
    for (char *&reference : slots.references)
      if (reference && !isMarked(reference))
        reference = getNewAddress(reference);
    for (String &text : slots.strings) {
      if (space.contains(text.bytes)) {
        char *cell = space.findContainingCell(text.bytes);
        text.bytes = getNewAddress(cell) + (text.bytes - cell);
      }
    }
  };
  space.forEachBlock([&](const Block &block) {
    if (block.objectKind != ObjectKind::PointerFree)
      space.forEachMarkedObject(
          block, [&](char *object) { forEachSlotRun(object, block, updateSlotRun); });
  });
}

} // namespace dtiger::runtime

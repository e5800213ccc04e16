// The collection phases of `Heap`: marking, evacuation, sweeping and releasing memory.
#include "runtime/gc/Evacuator.h"
#include "runtime/gc/Heap.h"
#include "runtime/gc/HeapVerifier.h"
#include "runtime/io/StandardIO.h"

#include <cstdlib>
#include <ctime>
#include <utility>

namespace dtiger::runtime {
namespace {

/// A block with more live bytes is not reused, because its free runs are too few and too short.
constexpr size_t maxReusableLiveBytes = blockSize / 4 * 3;

double getMonotonicSeconds() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// Clears `word` of the remembered set, and calls `visit` with each address whose bit was set.
template <typename Visitor> void drainRememberedWord(uint64_t *word, Visitor visit) {
  const uintptr_t index =
      (reinterpret_cast<uintptr_t>(word) - tiger_bitmaps.rememberedSet) / sizeof *word;
  forEachSetBit(std::exchange(*word, 0), reinterpret_cast<char *>(index << bitmapShift), visit);
}

/// Returns the part of `block.liveBytes` that is due to rounding cells and blocks.
size_t estimatePaddingBytes(const Block &block) {
  if (!block.allocator)
    return block.liveBytes - std::min(block.liveBytes, getLargeObjectSize(block));
  const size_t tailBytes = block.liveBytes * (blockSize % block.layout.size) / blockSize;
  const bool hasExactSize =
      block.objectKind == ObjectKind::Record || block.objectKind == ObjectKind::Instance;
  return tailBytes + (hasExactSize ? 0 : block.liveBytes / 6);
}

void rememberObject(Heap & /*heap*/, char *object) { addToRememberedSet(object); }

} // namespace

/// Detaches each allocator from its current block, and saves its cursor as `allocationEnd`.
void Heap::detachAllocators() {
  statistics.activeAllocatorCount = 0;
  for (Block *block : youngBlocks) {
    SizeClassAllocator *allocator = block->allocator;
    if (allocator && allocator->blockEnd == space.getBlockStart(*block) + block->allocationEnd) {
      block->allocationEnd = allocator->cursor - space.getBlockStart(*block);
      allocator->cursor = allocator->limit = allocator->blockEnd = nullptr;
      ++statistics.activeAllocatorCount;
    }
    block->highWaterMark = std::max<size_t>(block->highWaterMark, block->allocationEnd);
  }
}

template <typename Visitor> void Heap::drainRememberedSet(Visitor visit) {
  for (uint64_t *word : rememberedWords)
    drainRememberedWord(word, visit);
  rememberedWords.clear();
}

/// Marks all objects reachable from the mark stack and from the objects that are temporarily stored
/// in the remembered set.
void Heap::finishMarking() {
  // A batch of bitmap words gives the marker enough objects to prefetch.
  constexpr unsigned batchSize = 256;
  do {
    for (unsigned count = 0; count < batchSize && !rememberedWords.empty(); ++count)
      drainRememberedWord(rememberedWords.pop(),
                          [&](char *object) { marker.pushDeferredObject(object); });
    marker.drainMarkStack();
  } while (!rememberedWords.empty());
}

void Heap::markYoungObjects() {
  drainRememberedSet(
      [&](char *slot) { marker.markContainingObject(*reinterpret_cast<void **>(slot)); });
  forEachRoot([](Heap &heap, char *object) { heap.marker.markObject(object); });
  finishMarking();
}

void Heap::markAllObjects() {
  // Only its mark bit distinguishes an old object from a free cell, so the roots must be found
  // before the marks are cleared. A full collection does not need the remembered slots, so the
  // remembered set stores the root objects until then.
  drainRememberedSet([](char * /*slot*/) {});
  forEachRoot(rememberObject);
  space.forEachBlock([&](Block &block) {
    std::ranges::fill(space.getMarkWords(block), 0);
    if (block.allocator)
      block.allocator->reusableBlocks = nullptr;
  });
  finishMarking();
}

/// Returns whether more than 2 MB plus a tenth of `oldBytes` in free cells of old blocks has stayed
/// unused since the last collection. Free cells that their allocator reuses do not count as
/// fragmentation.
bool Heap::isFragmented() const {
  size_t fragmentedBytes = 0;
  space.forEachBlock([&](const Block &block) {
    if (block.allocator && block.allocationEnd == 0)
      fragmentedBytes += roundDown(blockSize - block.liveBytes, block.layout.size);
  });
  return fragmentedBytes > 2 * megabyte + statistics.oldBytes / 10;
}

void Heap::evacuateObjects(bool shouldCompact, bool isEmergency) {
  forEachRoot(rememberObject); // Sets the pin bits.
  Evacuator evacuator(space);
  if (shouldCompact)
    evacuator.compactBlocks(isEmergency);
  else
    moveUnpinnedStackObjects(evacuator);
  evacuator.updateSlots();
  drainRememberedSet([](char * /*object*/) {});
}

/// Updates the live byte counts for `block`. Frees `block` if it has no marked object, and adds it
/// to `reusableBlocks` if it has an allocator and at most `maxReusableLiveBytes` live bytes.
void Heap::sweepBlock(Block &block) {
  if (isStressMode())
    poisonUnmarkedCells(space, block);
  const size_t survivorCount = space.countMarkedObjects(block);
  const size_t spanBytes = block.spanLength * blockSize;
  if (!block.allocator && survivorCount != 0 && block.liveBytes == 0 &&
      getLargeObjectSize(block) < spanBytes / 8 * 7)
    space.decommitEmptyPages(block);
  // Each object is charged its share of the block, including the padding.
  const size_t liveBytes = block.allocator
                               ? survivorCount * blockSize / (blockSize / block.layout.size)
                               : survivorCount * (spanBytes - block.decommittedBytes);
  statistics.oldBytes += liveBytes - block.liveBytes;
  if (block.objectKind != ObjectKind::PointerFree)
    statistics.scannableBytes += liveBytes - block.liveBytes;
  block.liveBytes = liveBytes;
  block.allocationEnd = 0;

  if (survivorCount == 0 && isStressMode()) {
    quarantineBlock(block);
  } else if (survivorCount == 0) {
    space.freeBlock(block);
  } else if (block.allocator && liveBytes <= maxReusableLiveBytes) {
    block.next = block.allocator->reusableBlocks;
    block.allocator->reusableBlocks = &block;
  }
}

void Heap::releaseUnusedMemory() {
  const size_t targetBytes = policy.getTargetBytes();
  space.decommitFreeBlocks(targetBytes - std::min(targetBytes, statistics.oldBytes));
  // A work list whose capacity exceeds `oldBytes` was grown for objects that are now dead.
  marker.releaseStorageIfAbove(statistics.oldBytes + megabyte);
  rememberedWords.releaseStorageIfAbove(statistics.oldBytes + megabyte);
  // Decommit at most once per stack size of allocated bytes, so that the page faults of
  // recommitting the whole stack cost no more than that allocation.
  if (stack && policy.getAllocatedBytes() - allocatedBytesAtStackDecommit > stack->size()) {
    allocatedBytesAtStackDecommit = policy.getAllocatedBytes();
    stack->decommitUnusedPages();
  }
}

void Heap::collectYoungGeneration() {
  markYoungObjects();
  for (Block *block : youngBlocks)
    sweepBlock(*block);
  ++minorCollectionCount;
}

void Heap::collectWholeHeap(bool isEmergency) {
  const bool shouldCompact =
      isEmergency || (isStressMode() ? !canIsolateObjects() : isFragmented());
  markAllObjects();
  if (shouldCompact || isStressMode())
    evacuateObjects(shouldCompact, isEmergency);
  statistics.paddingBytes = 0;
  space.forEachBlock([&](Block &block) {
    sweepBlock(block);
    statistics.paddingBytes += estimatePaddingBytes(block);
    if (block.liveBytes != 0 && isEmergency)
      space.decommitEmptyPages(block);
  });
  if (shouldCompact)
    usedBytesAfterCompaction = space.getUsedBytes();
  ++fullCollectionCount;
}

void Heap::collectGarbage(CollectionKind kind) {
  const double startTime = getMonotonicSeconds();
  detachAllocators();
  if (const void *slot = isStressMode() ? findInvalidSlot(space) : nullptr) {
    printDiagnostic("gc: the heap is corrupt: slot %p of an old object is dangling, or was "
                    "assigned without the write barrier",
                    slot);
    std::abort();
  }

  if (kind == CollectionKind::Minor)
    collectYoungGeneration();
  else
    collectWholeHeap(kind == CollectionKind::Emergency);
  youngBlocks.clear();

  policy.recordCollection(kind, statistics, blockSize);
  releaseUnusedMemory();
  collectionSeconds += getMonotonicSeconds() - startTime;
}

} // namespace dtiger::runtime

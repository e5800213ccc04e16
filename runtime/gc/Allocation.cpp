// The allocation slow paths of `Heap`: finding free runs and blocks, and enforcing the heap limit.
#include "runtime/gc/Heap.h"
#include "runtime/io/StandardIO.h"

#include <bit>
#include <cinttypes>
#include <cstdlib>
#include <utility>

namespace dtiger::runtime {
namespace {

/// The granularity with which the stack is resized. It is also the minimum free stack space when
/// the heap uses all other memory.
constexpr size_t stackResizeStep = 4 * megabyte;

/// Returns the first marked cell at or after `address`, or `end` if there is none before `end`.
[[gnu::always_inline]] inline char *findNextMarkedCell(char *address, char *end) {
  const uint64_t *word = &getBitmapWord(tiger_bitmaps.marks, address);
  if (const uint64_t remainingBits = *word >> getBitIndex(address))
    return address + std::countr_zero(remainingBits) * sizeof(void *);
  for (address += bytesPerBitmapWord - getBitIndex(address) * sizeof(void *); address < end;
       address += bytesPerBitmapWord)
    if (*++word)
      return address + std::countr_zero(*word) * sizeof(void *);
  return end;
}

/// Advances `allocator` to the next free run of its current block. Returns false if there is none.
[[gnu::always_inline]] inline bool advanceToFreeRun(SizeClassAllocator &allocator) {
  for (char *cell = allocator.limit; cell != allocator.blockEnd; cell += allocator.layout.size) {
    if (!isMarked(cell)) {
      allocator.cursor = cell;
      allocator.limit = findNextMarkedCell(cell, allocator.blockEnd);
      return true;
    }
  }
  return false;
}

/// Not inlined, so that `tiger_refill_allocator` saves few registers if it finds a free run itself.
TIGER_SLOW_PATH [[gnu::noinline]] char *refillAllocatorSlow(SizeClassAllocator &allocator,
                                                            const RootFrame *frame, RootMap map) {
  return currentHeap->refillAllocator(allocator, frame, map);
}

} // namespace

Heap *currentHeap = nullptr;

char *tiger_refill_allocator(SizeClassAllocator *allocator, const RootFrame *frame, RootMap map) {
  return !currentHeap->isStressMode() && advanceToFreeRun(*allocator)
             ? allocator->cursor
             : refillAllocatorSlow(*allocator, frame, map);
}

void tiger_remember_slot(void *slot) { addToRememberedSet(slot); }

void tiger_remember_slots(char *firstSlot, char *endSlot, int32_t stride) {
  const char *lowSlot = stride > 0 ? firstSlot : endSlot - stride;
  const char *highSlot = stride > 0 ? endSlot - stride : firstSlot;
  // One bit for each slot of a bitmap word, starting with bit 0.
  constexpr uint64_t everySecondBit = 0x5555555555555555;
  constexpr uint64_t everyFourthBit = 0x1111111111111111;
  const size_t wordsPerSlot = std::abs(stride) / sizeof(void *);
  const uint64_t pattern = std::rotl(
      wordsPerSlot == 1 ? UINT64_MAX : (wordsPerSlot == 2 ? everySecondBit : everyFourthBit),
      static_cast<int>(getBitIndex(lowSlot)));
  uint64_t *word = &getBitmapWord(tiger_bitmaps.rememberedSet, lowSlot);
  const uint64_t *lastWord = &getBitmapWord(tiger_bitmaps.rememberedSet, highSlot);
  uint64_t bits = pattern & UINT64_MAX << getBitIndex(lowSlot);
  for (; word != lastWord; bits = pattern)
    setRememberedBits(*word++, bits);
  setRememberedBits(*word, bits & UINT64_MAX >> (63 - getBitIndex(highSlot)));
}

[[gnu::noinline]] void tiger_log_remembered_word(uint64_t *word) {
  currentHeap->logRememberedWord(word);
}

// Reserves 4 * `maxHeapBytes` of address space, at most `maxHeapAddressSpace`. Large objects and
// pinned objects do not move, and there must still be contiguous free blocks between them.
Heap::Heap(const Settings &initialSettings, Stack *programStack)
    : settings(initialSettings), stack(programStack),
      space(std::min(4 * settings.maxHeapBytes, settings.maxHeapAddressSpace)) {
  settings.maxHeapBytes = std::min(settings.maxHeapBytes, space.getCapacity());
  for (const ObjectKind kind :
       {ObjectKind::PointerFree, ObjectKind::ReferenceArray, ObjectKind::StringArray}) {
    for (unsigned sizeClass = 0; sizeClass < sizeClassCount; ++sizeClass) {
      SizeClassAllocator &allocator = getAllocator(kind, sizeClass);
      allocator.layout.size = getCellSize(sizeClass);
      allocator.objectKind = kind;
    }
  }
  if (isStressMode())
    space.separateBlocks();
  currentHeap = this;
}

void Heap::collectGarbageIfNeeded(size_t requestedBytes) {
  if (isStressMode() && ++stressAllocationCount % settings.stressInterval == 0) {
    // A minor collection exposes a missing write barrier, and a full collection exposes a missing
    // root of an old object.
    collectGarbage(CollectionKind::Minor);
    collectGarbage(CollectionKind::Full);
  } else if (policy.shouldCollect(requestedBytes)) {
    collectGarbage(policy.selectCollectionKind(statistics, requestedBytes));
  }
}

/// Returns whether the limits allow the heap to grow by `size` bytes. If so, resizes the stack to
/// the memory that remains.
bool Heap::tryReserveMemory(size_t size) {
  if (space.getUsedBytes() + size > settings.maxHeapBytes)
    return false;
  if (space.getCommittedBytes() + size > settings.maxHeapBytes)
    space.decommitFreeBlocks(0);
  // The committed free blocks may be at the other end of the heap from those that are allocated.
  const size_t targetBytes = std::max(policy.getTargetBytes(), space.getUsedBytes());
  if (space.getCommittedBytes() > targetBytes + targetBytes / 16)
    space.decommitFreeBlocks(targetBytes - space.getUsedBytes());
  if (!stack)
    return true;
  // The stack size is a multiple of `step`, so that most calls do not move the guard region.
  const size_t committedBytes = space.getCommittedBytes() + size;
  const size_t step = std::min(stackResizeStep, settings.maxTotalBytes / 16);
  if (committedBytes + stack->getUsedBytes() + 2 * step > settings.maxTotalBytes)
    return false;
  stack->resize(roundDown(settings.maxTotalBytes - committedBytes, step));
  return true;
}

/// Records that the heap has reached its limit. Returns whether more than 4 consecutive emergency
/// collections have each yielded less than `scannableBytes` / 32 bytes, including `requestedBytes`.
/// Without this check, the program would appear to hang before it ran out of memory.
bool Heap::detectThrashing(uint64_t requestedBytes) {
  const uint64_t allocatedBytes = policy.getAllocatedBytes();
  const uint64_t yieldBytes =
      allocatedBytes - std::exchange(allocatedBytesAtLimit, allocatedBytes) + requestedBytes;
  lowYieldCollectionCount =
      yieldBytes < statistics.scannableBytes / 32 ? lowYieldCollectionCount + 1 : 0;
  return lowYieldCollectionCount > 4;
}

/// Returns the block that `tryAllocate` returns, retrying once after an emergency collection. If
/// the retry fails, reports at `location` that `size` bytes cannot be allocated.
template <typename Callback>
Block &Heap::acquireBlock(uint64_t size, const SourceLocation &location, Callback tryAllocate) {
  Block *block = tryAllocate();
  if (!block) {
    collectGarbage(CollectionKind::Emergency);
    emptyQuarantine();
    space.decommitFreeBlocks(0);
    block = detectThrashing(size) ? nullptr : tryAllocate();
  }
  if (!block)
    tiger_runtime_error(location,
                        "out of memory: cannot allocate %" PRIu64
                        " more bytes in a heap of %zu KB, whose "
                        "limit is %zu KB (see TIGER_MAX_HEAP)",
                        size, space.getUsedBytes() / 1024, settings.maxHeapBytes / 1024);
  youngBlocks.push(block);
  policy.recordAllocation(block->spanLength * blockSize - block->liveBytes);
  peakBytes = std::max(peakBytes, space.getUsedBytes());
  return *block;
}

void Heap::initializeBlock(Block &block, SizeClassAllocator &allocator) {
  block.layout = allocator.layout;
  block.objectKind = allocator.objectKind;
  block.sizeReciprocal = UINT32_MAX / allocator.layout.size + 1;
  block.firstCellOffset = space.computeFirstCellOffset(block, blockSize % allocator.layout.size);
  block.allocator = &allocator;
  block.segments = getSlotSegments(allocator);
}

/// Makes a reusable block, or else a new block, the current block of `allocator`.
void Heap::attachNextBlock(SizeClassAllocator &allocator) {
  Block &block = acquireBlock(allocator.layout.size, {}, [&]() -> Block * {
    if (Block *reusableBlock = canIsolateObjects() ? nullptr : allocator.reusableBlocks) {
      if (reusableBlock->decommittedBytes != 0 &&
          !tryReserveMemory(reusableBlock->decommittedBytes))
        return nullptr;
      space.recommitPages(*reusableBlock);
      allocator.reusableBlocks = reusableBlock->next;
      return reusableBlock;
    }
    return tryReserveMemory(blockSize) ? space.allocateBlock() : nullptr;
  });
  initializeBlock(block, allocator);
  block.allocationEnd = block.firstCellOffset + blockSize - blockSize % allocator.layout.size;
  allocator.cursor = allocator.limit = space.getBlockStart(block) + block.firstCellOffset;
  allocator.blockEnd = space.getBlockStart(block) + block.allocationEnd;
}

char *Heap::refillAllocator(SizeClassAllocator &allocator, const RootFrame *frame, RootMap map) {
  const AllocationRootScope scope(*this, frame, map);
  const size_t size = allocator.layout.size;
  if (size > maxSmallObjectSize) {
    // A large record becomes a free run of one cell, in a span that `allocator` does not own.
    allocator.cursor = allocateLargeObject(allocator.layout, allocator.objectKind, size, {}).start;
    space.getBlock(allocator.cursor).segments = getSlotSegments(allocator);
    allocator.limit = allocator.blockEnd = allocator.cursor + size;
    return allocator.cursor;
  }
  collectGarbageIfNeeded(0);
  while (!advanceToFreeRun(allocator))
    attachNextBlock(allocator);
  if (isStressMode())
    allocator.limit = allocator.cursor + size;
  return allocator.cursor;
}

Allocation Heap::allocateLargeObject(ObjectLayout layout, ObjectKind kind, uint64_t size,
                                     const SourceLocation &location) {
  // No heap holds `unlimited` bytes, and a larger `size` could overflow a `size_t`.
  const size_t spanBytes = roundUp(std::min<uint64_t>(size + stringPadding, unlimited), blockSize);
  collectGarbageIfNeeded(spanBytes);
  bool isZeroed = false;
  Block &block = acquireBlock(size, location, [&] {
    return tryReserveMemory(spanBytes) ? space.allocateSpan(spanBytes / blockSize, isZeroed)
                                       : nullptr;
  });
  block.layout = {blockSize, layout.referenceFieldCount, layout.stringFieldCount};
  block.objectKind = kind;
  block.firstCellOffset = space.computeFirstCellOffset(block, spanBytes - size - stringPadding);
  block.allocationEnd = block.firstCellOffset + 1;
  block.highWaterMark = block.firstCellOffset + size;
  return {space.getBlockStart(block) + block.firstCellOffset, static_cast<size_t>(size), isZeroed};
}

void Heap::printStatistics() const {
  if (settings.printStatistics)
    printDiagnostic("gc: %zu minor and %zu full collections in %.1f ms, %" PRIu64 " KB allocated, "
                    "peak heap %zu KB, limit %zu KB",
                    minorCollectionCount, fullCollectionCount, collectionSeconds * 1000,
                    policy.getAllocatedBytes() / 1024, peakBytes / 1024,
                    settings.maxHeapBytes / 1024);
}

} // namespace dtiger::runtime

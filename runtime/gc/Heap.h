// The garbage-collected heap, which is generational and moves objects only to defragment itself.
//
// Mark bits are sticky: a marked object is old, and a minor collection does not clear marks. Its
// roots are the root frames, the global variables and the remembered set: the slots of old objects
// for which the write barrier recorded a store. A full collection clears the marks first. Dead
// objects are not swept individually: an allocator bumps its cursor through the free runs between
// marked objects.
#pragma once

#include "runtime/abi/RuntimeError.h"
#include "runtime/gc/CollectionPolicy.h"
#include "runtime/gc/Marker.h"
#include "runtime/gc/RootFrames.h"
#include "runtime/gc/SizeClassAllocator.h"
#include "runtime/platform/Stack.h"

#include <array>
#include <utility>

namespace dtiger::runtime {

/// The memory allocated for an array or a string buffer.
struct Allocation {
  char *start;
  size_t size; ///< At least the requested size.
  bool isZeroed;
};

class Evacuator;

class Heap {
public:
  /// If `programStack` is null, the stack is never scanned or resized.
  Heap(const Settings &initialSettings, Stack *programStack);

  /// Implements `tiger_refill_allocator`.
  char *refillAllocator(SizeClassAllocator &allocator, const RootFrame *frame, RootMap map);

  /// Allocates `size` bytes. `kind` is not `Record`. An out-of-memory error reports `location`. The
  /// objects that `firstRoot` and `secondRoot` point into are neither freed nor moved.
  [[gnu::always_inline]] Allocation allocateObject(ObjectKind kind, uint64_t size,
                                                   SourceLocation location,
                                                   const void *firstRoot = nullptr,
                                                   const void *secondRoot = nullptr) {
    if (size > maxSmallObjectSize) [[unlikely]] {
      const OperandRoots roots(firstRoot, secondRoot);
      const AllocationRootScope scope(*this, &roots.header, OperandRoots::map);
      return allocateLargeObject({}, kind, size, location);
    }
    SizeClassAllocator &allocator = getAllocator(kind, getSizeClass(size));
    if (allocator.cursor == allocator.limit) [[unlikely]] {
      const OperandRoots roots(firstRoot, secondRoot);
      tiger_refill_allocator(&allocator, &roots.header, OperandRoots::map);
    }
    return {std::exchange(allocator.cursor, allocator.cursor + allocator.layout.size),
            allocator.layout.size, false};
  }

  /// Returns a pointer-free object of `size` bytes, or null if that needs the slow path.
  [[gnu::always_inline]] char *tryAllocateBytes(size_t size) {
    SizeClassAllocator &allocator = getAllocator(ObjectKind::PointerFree, getSizeClass(size));
    if (allocator.cursor == allocator.limit) [[unlikely]]
      return nullptr;
    [[assume(allocator.cursor != nullptr)]];
    prefetchFreeCells(allocator.cursor);
    return std::exchange(allocator.cursor, allocator.cursor + getCellSize(getSizeClass(size)));
  }

  void setGlobalRoots(std::span<const void *const> variables) { globalRoots = variables; }
  void setRootFrames(const RootFrame *const *head) { rootFrames = head; }
  void logRememberedWord(uint64_t *word) { rememberedWords.push(word); }
  void collectGarbage(CollectionKind kind);

  /// Returns the `Allocation` that contains `address`, or no bytes if it is outside the heap.
  std::span<char> findObjectBytes(const void *address) const {
    if (!space.contains(address))
      return {};
    char *cell = space.findContainingCell(address);
    const Block &block = space.getBlock(cell);
    return {cell, block.allocator ? block.layout.size : getLargeObjectSize(block)};
  }
  const BlockSpace &getBlockSpace() const { return space; }
  bool isStressMode() const { return settings.stressInterval != 0; }
  void printStatistics() const;
  /// Leaves only as much of the stack accessible as C's exit handlers may need.
  void shrinkStackForExit() {
    if (stack)
      stack->resize(std::min(stack->size(), stack->getUsedBytes() + 8 * megabyte));
  }

private:
  using ObjectVisitor = void (*)(Heap &heap, char *object);

  /// Adds the roots of the function that is allocating.
  struct AllocationRootScope {
    AllocationRootScope(Heap &heap, const RootFrame *frame, RootMap map) : heap(heap) {
      heap.allocationFrame = frame;
      heap.allocationMap = map;
    }
    ~AllocationRootScope() {
      heap.allocationFrame = nullptr;
      heap.allocationMap = 0;
    }
    Heap &heap;
  };

  SizeClassAllocator &getAllocator(ObjectKind kind, unsigned sizeClass) {
    return allocators[size_t{std::to_underlying(kind)} - 1][sizeClass];
  }

  // Allocation.cpp
  void collectGarbageIfNeeded(size_t requestedBytes);
  template <typename Callback>
  Block &acquireBlock(uint64_t size, const SourceLocation &location, Callback tryAllocate);
  bool tryReserveMemory(size_t size);
  bool detectThrashing(uint64_t requestedBytes);
  void initializeBlock(Block &block, SizeClassAllocator &allocator);
  void attachNextBlock(SizeClassAllocator &allocator);
  Allocation allocateLargeObject(ObjectLayout layout, ObjectKind kind, uint64_t size,
                                 const SourceLocation &location);

  // Collection.cpp
  void detachAllocators();
  template <typename Visitor> void drainRememberedSet(Visitor visit);
  void finishMarking();
  void markYoungObjects();
  void markAllObjects();
  bool isFragmented() const;
  void evacuateObjects(bool shouldCompact, bool isEmergency);
  void sweepBlock(Block &block);
  void releaseUnusedMemory();
  void collectYoungGeneration();
  void collectWholeHeap(bool isEmergency);

  // Roots.cpp
  void forEachRoot(ObjectVisitor visit);
  void forEachObjectOnStack(ObjectVisitor visit);

  // StressMode.cpp
  bool canIsolateObjects() const;
  void moveUnpinnedStackObjects(Evacuator &evacuator);
  void quarantineBlock(Block &block);
  void emptyQuarantine();

  Settings settings;
  Stack *stack;
  BlockSpace space;
  Marker marker{space, settings.maxHeapBytes / 32};
  CollectionPolicy policy;
  HeapStatistics statistics;

  /// One allocator for each size class of each `ObjectKind` except `Record`.
  SizeClassAllocator allocators[3][sizeClassCount]{};
  std::span<const void *const> globalRoots;
  const RootFrame *const *rootFrames = nullptr; ///< Null if the stack is scanned conservatively.
  const RootFrame *allocationFrame = nullptr;
  RootMap allocationMap = 0;
  Vector<Block *> youngBlocks;        ///< The blocks used for allocation since the last collection.
  Vector<uint64_t *> rememberedWords; ///< The nonzero words of the remembered set bitmap.

  /// The value of `policy.getAllocatedBytes()` when the heap last reached its limit.
  uint64_t allocatedBytesAtLimit = 0;
  unsigned lowYieldCollectionCount = 0;
  uint64_t allocatedBytesAtStackDecommit = 0;
  size_t minorCollectionCount = 0;
  size_t fullCollectionCount = 0;
  size_t peakBytes = 0;
  double collectionSeconds = 0;

  // Only for stress mode.
  size_t stressAllocationCount = 0;
  size_t usedBytesAfterCompaction = 0;
  Vector<char *> stackObjects;
  std::array<Block *, 128> quarantine{};
  size_t nextQuarantineIndex = 0;
};

/// The heap that the entry points of Abi.h use.
extern Heap *currentHeap;

} // namespace dtiger::runtime

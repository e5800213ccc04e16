// Marks all objects reachable from a set of roots. Mark bits are sticky, so a minor collection does
// not trace the objects that an earlier collection marked. An explicit mark stack replaces
// recursion. It could grow to half the size of the heap, so its size is limited, and on overflow
// its objects are moved to the remembered set.
#pragma once

#include "runtime/gc/BlockSpace.h"
#include "runtime/gc/Vector.h"

namespace dtiger::runtime {

/// The fields or elements of an object that contain pointers.
struct PointerSlots {
  std::span<char *> references;
  std::span<String> strings;
};

inline PointerSlots getPointerSlots(char *object, SlotSegment segment) {
  return {{reinterpret_cast<char **>(object + segment.offset), segment.referenceCount},
          {reinterpret_cast<String *>(object + segment.getStringsOffset(sizeof(void *))),
           segment.stringCount}};
}

/// Calls `visit` with each run of pointer slots of `object`, which is in `block`.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachSlotRun(char *object, const Block &block, Visitor visit) {
  auto *array = reinterpret_cast<Array *>(object);
  PointerSlots slots;
  switch (block.objectKind) {
  case ObjectKind::Record:
    slots = getPointerSlots(object,
                            {0, block.layout.referenceFieldCount, block.layout.stringFieldCount});
    break;
  case ObjectKind::ReferenceArray:
    slots.references = {reinterpret_cast<char **>(array + 1), static_cast<size_t>(array->length)};
    break;
  case ObjectKind::StringArray:
    slots.strings = {reinterpret_cast<String *>(array + 1), static_cast<size_t>(array->length)};
    break;
  case ObjectKind::Instance:
    for (const SlotSegment *segment = block.segments; segment->offset != 0; ++segment)
      visit(getPointerSlots(object, *segment));
    return;
  case ObjectKind::PointerFree: return;
  }
  visit(slots);
}

class Marker {
public:
  Marker(const BlockSpace &blockSpace, size_t maxMarkStackBytes)
      : space(blockSpace), maxMarkStackLength(maxMarkStackBytes / sizeof(void *)) {}

  /// Marks and pushes `object` unless it is marked. The mark stack may overflow into the remembered
  /// set, so that set must contain no slots.
  void markObject(char *object);
  /// Marks and pushes `object`, which was stored in the remembered set, even if it is marked.
  void pushDeferredObject(char *object);
  /// Marks and pushes the object that contains `address`, unless it is marked or outside the heap.
  void markContainingObject(const void *address);
  /// Scans objects until the mark stack is empty. It has the precondition of `markObject`.
  void drainMarkStack();
  /// Frees the storage of the mark stack if it is larger than `maxBytes`.
  void releaseStorageIfAbove(size_t maxBytes) { markStack.releaseStorageIfAbove(maxBytes); }

private:
  struct PartialScan {
    char *object;
    PointerSlots remainingSlots;
  };

  void scanSlots(char *owner, PointerSlots slots);
  void growOrSpillMarkStack();

  const BlockSpace &space;
  ptrdiff_t maxMarkStackLength;
  Vector<char *> markStack;
  /// Objects with many slots are scanned in chunks, which bounds the growth of `markStack`.
  Vector<PartialScan> partialScans;
};

} // namespace dtiger::runtime

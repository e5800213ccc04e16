// An object is marked when it is pushed onto the mark stack and scanned when it is popped. Marking
// is dominated by cache misses, so objects are prefetched.
#include "runtime/gc/Marker.h"

#include <algorithm>

namespace dtiger::runtime {
namespace {

constexpr size_t slotsPerChunk = Vector<char *>::minSpareCapacity;

/// Sets the mark bit of `object`. Returns false if it was already set.
bool setMarkBit(char *object) {
  uint64_t &word = getBitmapWord(tiger_bitmaps.marks, object);
  if (word & getBitMask(object))
    return false;
  word |= getBitMask(object);
  return true;
}

/// Removes up to `slotsPerChunk` elements from the front of `slots`, and returns them.
template <typename T> std::span<T> popChunk(std::span<T> &slots) {
  const std::span<T> chunk = slots.first(std::min(slots.size(), slotsPerChunk));
  slots = slots.subspan(chunk.size());
  return chunk;
}

} // namespace

[[gnu::noinline]] void Marker::growOrSpillMarkStack() {
  if (markStack.end() - markStack.begin() > maxMarkStackLength)
    while (!markStack.empty())
      addToRememberedSet(markStack.pop());
  markStack.reserveSpareCapacity();
}

void Marker::markObject(char *object) {
  if (!setMarkBit(object))
    return;
  if (!markStack.hasSpareCapacity())
    growOrSpillMarkStack();
  markStack.push(object);
}

void Marker::pushDeferredObject(char *object) {
  setMarkBit(object);
  markStack.push(object);
}

void Marker::markContainingObject(const void *address) {
  if (!space.contains(address))
    return;
  if (char *object = space.findContainingCell(address); setMarkBit(object))
    markStack.push(object);
}

// Branches on whether a reference is null or already marked would be unpredictable, so the loop has
// neither. A null reference is replaced by `owner`, which is marked. Every object is stored at
// `top`, but `top` is incremented only if the object was unmarked.
[[gnu::always_inline]] inline void Marker::scanSlots(char *owner, PointerSlots slots) {
  if (!markStack.hasSpareCapacity()) [[unlikely]]
    growOrSpillMarkStack();
  char **top = markStack.end();
  const uintptr_t marks = tiger_bitmaps.marks;
#pragma clang loop unroll(disable)
  for (char *reference : slots.references) {
    char *object = __builtin_unpredictable(reference != nullptr) ? reference : owner;
    uint64_t &word = getBitmapWord(marks, object);
    const uint64_t oldWord = word;
    word = oldWord | getBitMask(object);
    *top = object;
    top += (oldWord & getBitMask(object)) == 0;
  }
  markStack.setEnd(top);
  for (const String &text : slots.strings) {
    if (!space.contains(text.bytes))
      continue;
    // The cell is a string's buffer or a function value's environment.
    char *cell = space.findContainingCell(text.bytes);
    if (space.getBlock(cell).objectKind == ObjectKind::PointerFree)
      setMarkBit(cell);
    else
      markObject(cell);
  }
}

void Marker::drainMarkStack() {
  // Objects pass through a FIFO queue between prefetch and scan, so that cache misses overlap.
  constexpr size_t queueSize = 16;
  char *prefetchQueue[queueSize];
  size_t enqueueCount = 0;
  for (size_t dequeueCount = 0;;) {
    while (!markStack.empty() && enqueueCount - dequeueCount < queueSize)
      __builtin_prefetch(prefetchQueue[enqueueCount++ % queueSize] = markStack.pop());
    if (dequeueCount != enqueueCount) {
      char *object = prefetchQueue[dequeueCount++ % queueSize];
      const Block &block = space.getBlock(object);
      forEachSlotRun(object, block, [&] [[gnu::always_inline]] (PointerSlots slots) {
        if (block.layout.size <= slotsPerChunk * sizeof(void *)) [[likely]]
          scanSlots(object, slots);
        else
          partialScans.push({object, slots});
      });
    } else if (!partialScans.empty()) {
      auto &[object, remainingSlots] = partialScans.back();
      scanSlots(object, {popChunk(remainingSlots.references), popChunk(remainingSlots.strings)});
      if (remainingSlots.references.empty() && remainingSlots.strings.empty())
        partialScans.pop();
    } else {
      return;
    }
  }
}

} // namespace dtiger::runtime

// Verifies every pointer slot of every marked object, and poisons the cells that are freed.
#include "runtime/gc/HeapVerifier.h"

#include "runtime/gc/Heap.h"
#include "runtime/io/StandardIO.h"

#include <cstdlib>
#include <cstring>

namespace dtiger::runtime {
namespace {

/// A word of these bytes is an invalid address, so dereferencing a poisoned pointer faults.
constexpr int poisonByte = 0xdb;

/// Returns whether `target` is an old object, or a young object whose `slot` is remembered.
bool isOldOrRemembered(const char *target, const void *slot) {
  return target && (isMarked(target) || isRemembered(slot));
}

const void *findInvalidSlot(const BlockSpace &space, PointerSlots slots) {
  for (char *const &reference : slots.references)
    if (reference && (space.findContainingObject(reference) != reference ||
                      !isOldOrRemembered(reference, static_cast<const void *>(&reference))))
      return static_cast<const void *>(&reference);
  for (const String &text : slots.strings)
    if (space.contains(text.bytes) &&
        !isOldOrRemembered(space.findContainingObject(text.bytes), &text))
      return &text;
  return nullptr;
}

} // namespace

const void *findInvalidSlot(const BlockSpace &space) {
  const void *invalidSlot = nullptr;
  space.forEachBlock([&](const Block &block) {
    space.forEachMarkedObject(block, [&](char *object) {
      forEachSlotRun(object, block, [&](PointerSlots slots) {
        if (!invalidSlot)
          invalidSlot = findInvalidSlot(space, slots);
      });
    });
  });
  return invalidSlot;
}

void poisonUnmarkedCells(const BlockSpace &space, const Block &block) {
  if (!block.allocator)
    return;
  char *start = space.getBlockStart(block);
  for (size_t offset = block.firstCellOffset; offset < block.highWaterMark;
       offset += block.layout.size)
    if (!isMarked(start + offset))
      std::memset(start + offset, poisonByte, block.layout.size);
}

void reportDanglingPointer(const void *address) {
  printDiagnostic("gc: the object at %p was used after it was freed or moved: a root is missing",
                  address);
  std::abort();
}

void reportIfFreedObject(const void *faultAddress) {
  if (currentHeap && currentHeap->getBlockSpace().contains(faultAddress))
    reportDanglingPointer(faultAddress);
}

} // namespace dtiger::runtime

// How `Heap` makes a missing root or pin fail at its first use under TIGER_GC_STRESS.
//
// Each new object has a dedicated block. Each collection frees every unreachable object, and moves
// every unpinned object that a word on the stack points to, since the program could reach no other
// object through a stale pointer. A freed block is quarantined: it is made inaccessible, and its
// reuse is delayed. When too many blocks are in use, the older objects are compacted; a freed cell
// in a compacted block is only poisoned.
#include "runtime/gc/Evacuator.h"
#include "runtime/gc/Heap.h"

namespace dtiger::runtime {

bool Heap::canIsolateObjects() const {
  constexpr size_t maxIsolatedBlockCount = 64;
  const size_t budget = std::min(maxIsolatedBlockCount * blockSize, settings.maxHeapBytes / 8);
  return isStressMode() && space.getUsedBytes() < std::min(usedBytesAfterCompaction + budget,
                                                           settings.maxHeapBytes / 2);
}

void Heap::moveUnpinnedStackObjects(Evacuator &evacuator) {
  if (!rootFrames || !stack)
    return;
  // The stack is scanned first, because moving an object leaves its addresses on the stack.
  stackObjects.clear();
  forEachObjectOnStack([](Heap &heap, char *object) { heap.stackObjects.push(object); });
  for (char *object : stackObjects) {
    SizeClassAllocator *allocator = space.getBlock(object).allocator;
    if (!allocator || !isMarked(object) || isPinned(object))
      continue;
    Block *block = canIsolateObjects() ? space.allocateBlock() : nullptr;
    if (!block)
      return;
    initializeBlock(*block, *allocator);
    evacuator.moveObject(object, space.getBlockStart(*block) + block->firstCellOffset);
  }
}

void Heap::quarantineBlock(Block &block) {
  Block *&entry = quarantine[nextQuarantineIndex++ % quarantine.size()];
  if (entry)
    space.releaseQuarantinedBlock(*entry);
  entry = &block;
  space.quarantineBlock(block);
}

void Heap::emptyQuarantine() {
  for (Block *&entry : quarantine)
    if (entry)
      space.releaseQuarantinedBlock(*std::exchange(entry, nullptr));
}

} // namespace dtiger::runtime

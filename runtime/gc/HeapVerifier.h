// The verification and poisoning that TIGER_GC_STRESS adds to each collection, to expose bugs in
// the compiler and the collector.
#pragma once

#include "runtime/gc/BlockSpace.h"

namespace dtiger::runtime {

/// Returns the first slot of an old object in `space` that is dangling, or that points to a young
/// object but is not in the remembered set. Returns null if there is no such slot.
const void *findInvalidSlot(const BlockSpace &space);

/// Overwrites each unmarked cell of `block` that has held an object.
void poisonUnmarkedCells(const BlockSpace &space, const Block &block);

/// Aborts with a message that the program has used `address` after its object was freed or moved.
[[noreturn]] void reportDanglingPointer(const void *address);
/// Calls `reportDanglingPointer` if `faultAddress` is in the heap, whose only inaccessible blocks
/// are quarantined.
void reportIfFreedObject(const void *faultAddress);

} // namespace dtiger::runtime

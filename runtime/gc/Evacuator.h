// Moves small objects between the mark phase and the sweep phase of a full collection.
//
// Compiled code never reloads a root, so an object that a root points to is pinned. The remembered
// set is empty at this time, and holds the pin bits. A moved object's old cell loses its mark and
// holds the forwarding pointer, so a slot of a live object needs an update exactly if its target is
// unmarked.
#pragma once

#include "runtime/gc/BlockSpace.h"

namespace dtiger::runtime {

inline bool isPinned(const void *object) { return isRemembered(object); }

class Evacuator {
public:
  explicit Evacuator(BlockSpace &space) : space(space) {}

  /// For each allocator, moves the objects of its sparsest blocks into the free cells of its other
  /// blocks. This needs no free block, so it also works when the heap is at its limit.
  /// If `includesPinnedBlocks`, it also empties blocks as far as their pinned objects allow, so
  /// that their other pages can be decommitted.
  void compactBlocks(bool includesPinnedBlocks);
  void moveObject(char *object, char *freeCell);
  /// Redirects every slot that points to a moved object.
  void updateSlots();

private:
  struct Candidate {
    Block *block;
    bool mustStay;
    size_t objectCount;
  };

  /// `candidates` belong to one allocator, and are ordered from the best destination to the worst.
  void compactGroup(std::span<Candidate> candidates);

  BlockSpace &space;
  bool hasMovedObjects = false;
};

} // namespace dtiger::runtime

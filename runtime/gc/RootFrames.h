// Decodes the root frames that compiled functions link on the stack. See `RootFrame` in Abi.h.
#pragma once

#include "runtime/abi/Abi.h"

#include <bit>
#include <span>

namespace dtiger::runtime {

/// Calls `visit` with the contents of each slot of `frame` that `map` selects.
template <typename Visitor>
void forEachRootSlot(const RootFrame *frame, RootMap map, Visitor visit) {
  if (map == 0)
    return;
  const auto *slots = reinterpret_cast<const void *const *>(frame + 1);
  while (map != 0 && map % 2 == 0) {
    const auto *table = reinterpret_cast<const RootTable *>(map);
    for (const auto [begin, end] :
         std::span(reinterpret_cast<const uintptr_t (*)[2]>(table + 1), table->rangeCount))
      for (uintptr_t index = begin; index != end; ++index)
        visit(slots[index]);
    map = table->remainingMap;
  }
  for (map /= 2; map != 0; map &= map - 1)
    visit(slots[std::countr_zero(map)]);
}

/// The pointer arguments of a runtime function that allocates. Its caller has not rooted them.
struct OperandRoots {
  static constexpr RootMap map = 0b111;

  OperandRoots(const void *first, const void *second) : firstSlot(first), secondSlot(second) {}

  RootFrame header{};
  const void *firstSlot;
  const void *secondSlot;
};

} // namespace dtiger::runtime

// Finds the pointers that must be roots at each safepoint of a function.
//
// The unit of liveness is the base pointer: the value that an address is derived from. LLVM may
// keep only a derived pointer live, which may be outside its object, so a use of any derived
// pointer counts as a use of the base pointer.
#pragma once

#include "Safepoints.h"

#include "llvm/IR/Instructions.h"

#include <ranges>
#include <vector>

namespace dtiger {

/// The indices from `first` up to, but not including, `second`.
using IndexRange = std::pair<unsigned, unsigned>;

struct Root {
  auto getSafepointIndices() const {
    return safepointRanges | std::views::transform([](IndexRange range) {
             return std::views::iota(range.first, range.second);
           }) |
           std::views::join;
  }

  /// A pointer, or a string that a call returned as a struct.
  llvm::Value *base;
  /// Nonempty, disjoint ranges of indices into `RootLiveness::safepoints`, in ascending order.
  llvm::SmallVector<IndexRange, 1> safepointRanges;
  /// Two roots are never live at once if their ranges [`firstPosition`, `lastPosition`] are
  /// disjoint.
  unsigned firstPosition;
  unsigned lastPosition;
  bool hasDerivedAddress;
};

struct RootLiveness {
  /// The reachable blocks, in reverse postorder.
  std::vector<llvm::BasicBlock *> blocks;
  /// In the order of `blocks`. A tail call is not a safepoint, because its caller has returned.
  std::vector<llvm::CallInst *> safepoints;
  /// The base pointers that are live across at least one safepoint.
  std::vector<Root> roots;
};

/// Inserts into `function` a phi or select of base pointers for each one of derived pointers that
/// needs it.
RootLiveness computeRootLiveness(llvm::Function &function, const Safepoints &safepoints);

/// Returns whether `call` is marked `tail` and immediately followed by a return.
bool isTailCall(const llvm::CallInst &call);

} // namespace dtiger

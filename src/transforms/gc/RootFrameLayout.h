// Lays out the root frame of one function: a `runtime::RootFrame`, the slots of the roots that are
// SSA values, and then the allocas that hold pointers. Those allocas move into the root frame, so
// that one root map describes them too. Their pointers are roots at every safepoint.
#pragma once

#include "RootLiveness.h"

#include "llvm/IR/IRBuilder.h"

#include <map>

namespace dtiger {

class RootFrameLayout {
public:
  RootFrameLayout(llvm::Function &function, const RootLiveness &liveness);

  /// Whether any alloca holds a pointer into the heap.
  bool hasAllocaRoots() const { return !allocaSlots.empty(); }
  /// Creates the frame's alloca, moves the other allocas into it, and initialises their pointers.
  void createFrame();

  llvm::AllocaInst *getFrame() const { return frame; }
  llvm::Value *emitRootMapAddress(llvm::IRBuilder<> &builder) const;
  /// Returns the address of the slot of `RootLiveness::roots[rootIndex]`.
  llvm::Value *emitSlotAddress(llvm::IRBuilder<> &builder, size_t rootIndex) const;
  /// Returns the `runtime::RootMap` for `RootLiveness::safepoints[safepointIndex]`.
  llvm::Constant *getRootMap(size_t safepointIndex);
  /// Returns the root map that selects only the pointers in allocas.
  llvm::Constant *getAllocaRootMap() const { return allocaRootMap; }
  bool hasRootsAt(size_t safepointIndex) const {
    return hasAllocaRoots() || !liveSlotRanges[safepointIndex].empty();
  }

private:
  using SlotRanges = llvm::SmallVector<IndexRange, 2>;

  struct MovedAlloca {
    llvm::AllocaInst *alloca;
    uint64_t offset; ///< In bytes, from the start of the frame.
    llvm::SmallVector<unsigned, 1> slots;
  };

  void assignSlots();
  void computeLiveSlots();
  void addAlloca(llvm::AllocaInst &alloca);
  void moveAlloca(const MovedAlloca &moved);
  llvm::SmallDenseSet<unsigned> findInitializedSlots() const;
  llvm::Value *emitAddress(llvm::IRBuilder<> &builder, uint64_t offset) const;
  void emitNullStore(llvm::IRBuilder<> &builder, unsigned slot) const;
  uint64_t getSlotOffset(unsigned slot) const { return (headerWordCount + slot) * wordSize; }
  llvm::Constant *encodeRootMap(llvm::ArrayRef<IndexRange> slotRanges,
                                llvm::Constant *remainingMap);

  static constexpr uint64_t headerWordCount = 2;

  llvm::Function &function;
  const RootLiveness &liveness;
  const uint64_t wordSize;
  unsigned slotCount = 0;
  std::vector<unsigned> rootSlots;        ///< By root index.
  std::vector<SlotRanges> liveSlotRanges; ///< By safepoint index.
  llvm::SmallVector<MovedAlloca> movedAllocas;
  llvm::SmallVector<unsigned> allocaSlots;
  llvm::AllocaInst *frame = nullptr;
  llvm::Constant *allocaRootMap = nullptr;
  std::map<SlotRanges, llvm::Constant *> rootMapCache;
};

} // namespace dtiger

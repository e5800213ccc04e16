// Maps each pointer to its base pointer: the value that it is derived from, which points into the
// same object. For a phi or select of derived pointers, a phi or select of their base pointers is
// inserted.
#pragma once

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"

namespace dtiger {

/// Returns whether `value` is a pointer, or a string as a struct.
bool holdsPointer(const llvm::Value &value);
bool mayPointIntoHeap(const llvm::Value &base);
/// Returns whether `instruction` only forwards a pointer operand to its result.
bool forwardsPointer(llvm::Instruction &instruction);
/// Returns the pointer in `base`, extracting it before `position` if `base` is a struct.
llvm::Value *getPointerOfBase(llvm::Value *base, llvm::BasicBlock::iterator position);

class BaseFinder {
public:
  /// Inserts the phis and selects of base pointers into `blocks`.
  explicit BaseFinder(llvm::ArrayRef<llvm::BasicBlock *> blocks);

  llvm::Value *getBase(llvm::Value *value) const;
  /// Erases the inserted instructions that none of `usedBases` depends on. Invalidates this object.
  void eraseUnusedMerges(llvm::SmallVector<llvm::Value *> usedBases);

private:
  void createBaseMerge(llvm::Instruction &merge);
  llvm::Value *getInputOfBaseMerge(llvm::Value *input, llvm::Function &function);

  llvm::DenseMap<const llvm::Value *, llvm::WeakTrackingVH> mergedBases;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> extractedPointers;
  llvm::SmallPtrSet<llvm::Value *, 8> insertedInstructions;
};

} // namespace dtiger

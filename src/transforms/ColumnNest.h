// Decides whether a loop nest can be interchanged. InterchangeLoops.cpp describes the
// transformation.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

namespace dtiger {

/// A nest of two loops whose inner loop walks down a column.
struct ColumnNest {
  /// The interchanged nest is slower for fewer columns.
  static constexpr unsigned minColumnCount = 12;

  llvm::Value *getInitialValue(llvm::PHINode &phi) const {
    return phi.getIncomingValueForBlock(inner.getLoopPreheader());
  }
  llvm::Value *getNextValue(llvm::PHINode &phi) const {
    return phi.getIncomingValueForBlock(inner.getLoopLatch());
  }
  /// Returns whether `value` loads the element that `innerStore` assigns.
  bool isAccumulatorLoad(const llvm::Value *value) const {
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(value);
    return load && innerStore && inner.contains(load) &&
           load->getPointerOperand() == innerStore->getPointerOperand();
  }

  llvm::Loop &inner;
  llvm::Loop &outer;
  /// An induction variable of the outer loop whose step is 1.
  llvm::PHINode *column = nullptr;
  /// The backedge-taken count of the outer loop, if no check fails.
  const llvm::SCEV *lastIteration = nullptr;
  /// The successor of the inner loop if no check fails.
  llvm::BasicBlock *exitBlock = nullptr;
  /// The instructions of the inner loop in execution order, without its phis.
  llvm::SmallVector<llvm::Instruction *> body{};
  /// The loads, in either loop, that the results depend on.
  llvm::SmallVector<llvm::LoadInst *> loads{};
  /// The phis of the inner loop that have no stride.
  llvm::SmallVector<llvm::PHINode *> accumulators{};
  /// The only store of the inner loop. Its element is an accumulator too.
  llvm::StoreInst *innerStore = nullptr;
  /// The instructions of the inner loop that are used after it.
  llvm::SmallVector<llvm::Instruction *> results{};
  /// The arrays that the outer loop assigns, and that must differ from the array of a load.
  llvm::SmallMapVector<llvm::LoadInst *, llvm::SmallVector<llvm::Value *, 2>, 4> conflicts{};
  /// The change of each value from one column to the next, if it is a constant.
  llvm::DenseMap<llvm::Value *, std::optional<int64_t>> strides{};
};

/// Returns the nest of `inner`, which must be the only loop in its parent, if interchanging it is
/// valid and profitable.
std::optional<ColumnNest> findColumnNest(llvm::Loop &inner,
                                         llvm::FunctionAnalysisManager &analyses);

} // namespace dtiger

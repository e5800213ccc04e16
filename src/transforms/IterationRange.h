// Computes the iterations of a loop in which a block can execute, from conditions such as `i >= k`.
#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

namespace dtiger {

/// Signed 64-bit iteration numbers, counted from 0. The range is empty if `first` exceeds `last`.
struct IterationRange {
  llvm::Value *first;
  llvm::Value *last;
  /// Whether the comparisons are true in every iteration of the range.
  llvm::Value *isExact;
};

/// A conjunction of conditions.
struct IterationConditions {
  /// A comparison of an induction variable, whose step is 1 or -1, with a loop-invariant `limit`.
  struct Comparison {
    llvm::CmpInst::Predicate predicate;
    const llvm::SCEVAddRecExpr *recurrence;
    llvm::Value *limit;

    bool operator==(const Comparison &) const = default;
  };

  /// Adds the parts of `condition`, which equals `isTrue`. Returns false if one has another form.
  bool addCondition(llvm::Value *condition, bool isTrue, const llvm::Loop &loop,
                    llvm::ScalarEvolution &scalarEvolution);
  /// Adds the conditions under which `block` executes. Returns false if one has another form.
  bool addBlockConditions(llvm::BasicBlock &block, const llvm::Loop &loop,
                          const llvm::DominatorTree &dominators,
                          llvm::ScalarEvolution &scalarEvolution);
  /// Emits a range that includes each iteration up to `lastIteration` in which all `comparisons`
  /// are true.
  IterationRange emitRange(llvm::Value *lastIteration, llvm::IRBuilderBase &builder,
                           llvm::function_ref<llvm::Value *(const llvm::SCEV *)> expandSCEV) const;

  llvm::SmallVector<Comparison, 2> comparisons;
  /// The loop-invariant conditions, each with its value.
  llvm::SmallVector<std::pair<llvm::Value *, bool>, 2> invariants;
};

} // namespace dtiger

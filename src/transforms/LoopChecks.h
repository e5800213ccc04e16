// Recognises run-time checks, and the memory accesses that they guard, in optimised loops.
#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace dtiger {

/// Returns whether subsequent loop passes skip `loop`: it is vectorised, is the scalar remainder of
/// a vectorised loop, or was passed to `disableLoopPasses`.
bool areLoopPassesDisabled(const llvm::Loop &loop);
void disableLoopPasses(llvm::Loop &loop);

/// Returns whether `instruction` becomes a call in machine code.
bool isFunctionCall(const llvm::Instruction &instruction);

/// A conditional branch that exits a loop to a block that terminates the program.
struct RuntimeCheck {
  llvm::BranchInst *branch;
  bool passesIfTrue;
};

std::optional<RuntimeCheck> matchRuntimeCheck(llvm::BasicBlock &block, const llvm::Loop &loop);

/// A comparison that is true when a check passes. Unsigned `>` is canonicalised to unsigned `<`.
struct Comparison {
  llvm::CmpInst::Predicate predicate;
  llvm::Value *left;
  llvm::Value *right;
};

std::optional<Comparison> getPassingComparison(const RuntimeCheck &check);

/// Returns whether `comparison` makes `load` safe, by proving that its record is not nil or that
/// its index is in bounds.
bool guardsLoad(const Comparison &comparison, llvm::LoadInst &load,
                llvm::ScalarEvolution &scalarEvolution);

/// Returns the start of the record or array that the load or store `access` refers to, or null if
/// it is unknown. Two objects with different starts do not overlap.
llvm::Value *findAccessedObject(llvm::Instruction &access);
/// Like `findAccessedObject`, but returns null unless the object is known to be an array.
llvm::Value *findAccessedArray(llvm::Instruction &access);

} // namespace dtiger

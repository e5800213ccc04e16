// In IR for the optimiser, every call is direct. A function value holds an index into its target
// set instead of an address, an object holds a class ID instead of a vtable, and a call is a
// `switch` on that selector: defunctionalisation. The passes then see the whole call graph, inline
// through it, and turn its tail calls into jumps on every target.
#pragma once

#include "dtiger/sema/ClosureConversion.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace dtiger {

struct DispatchTable {
  /// For the function values in `targets`, a target set.
  explicit DispatchTable(llvm::ArrayRef<const FunctionDecl *> targets);
  /// For the calls of `method` on objects whose static class is `type`.
  DispatchTable(const ClassHierarchy &classes, const ClassType &type, const FunctionDecl &method);

  /// Ends the current block of `builder` with a `switch` on `selector`, and calls `emitCase` in a
  /// new block for each target. `emitCase` must add a terminator. `link` is the first argument of
  /// the targets.
  void emitSwitch(llvm::IRBuilder<> &builder, llvm::Value *selector, llvm::Value *link,
                  llvm::function_ref<void(const FunctionDecl &)> emitCase) const;

  llvm::MapVector<const FunctionDecl *, llvm::SmallVector<unsigned, 1>> selectorsByTarget;
  size_t selectorCount = 0;
  /// A function that contains the `switch` for all calls. Its last parameter is the selector.
  llvm::Function *dispatcher = nullptr;
};

} // namespace dtiger

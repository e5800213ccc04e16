// The selector of a dispatch passes through an identity function that LLVM cannot analyse, so that
// the branches on it remain identifiable. See src/transforms/DispatchTests.h.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace dtiger {

/// Emits a call that returns `selector`. `link` is the first argument of the dispatch's targets:
/// the object, environment or frame whose layout depends on `selector`.
llvm::CallInst *emitOpaqueSelector(llvm::IRBuilderBase &builder, llvm::Value *selector,
                                   llvm::Value *link);

/// Returns whether `value` is a call that `emitOpaqueSelector` has emitted.
bool isOpaqueSelector(const llvm::Value &value);
/// Returns the declarations of the identity function in `module`, one for each selector type.
llvm::SmallVector<llvm::Function *, 2> getOpaqueSelectorFunctions(const llvm::Module &module);

/// Returns the selector of `value` if `value` is an opaque selector and that is a constant, or
/// null.
llvm::Constant *foldOpaqueSelector(const llvm::Value &value);

} // namespace dtiger

// Computes values of later iterations of a loop before those iterations execute.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace dtiger {

/// Returns whether `instruction` does not access memory, and is defined for all operand values
/// after its flags are dropped.
bool isPureOperation(const llvm::Instruction &instruction);

/// Returns the constant by which `instruction` changes from one iteration to the next, if its
/// operands change by the strides from `getStride`. An extended value is assumed not to wrap, as an
/// index does not.
std::optional<int64_t>
combineStrides(const llvm::Instruction &instruction,
               llvm::function_ref<std::optional<int64_t>(llvm::Value *)> getStride);

/// Inserts a copy of `instruction` whose operands are the results of `mapOperand`. It has none of
/// the flags and metadata that depend on the position of `instruction`.
llvm::Instruction *cloneSpeculatively(const llvm::Instruction &instruction,
                                      llvm::IRBuilderBase &builder,
                                      llvm::function_ref<llvm::Value *(llvm::Value *)> mapOperand);

/// Emits the condition that the element at `address`, and the `count` after it, are in `array`.
llvm::Value *emitIsInArray(llvm::IRBuilderBase &builder, llvm::Value *array, llvm::Value *address,
                           llvm::Type *elementType, llvm::Value *count);

/// Loads the pointer at `slot`, with `name`, and prefetches the object that it points to.
void emitPointeePrefetch(llvm::IRBuilder<> &builder, llvm::Value *slot, const llvm::Twine &name);

} // namespace dtiger

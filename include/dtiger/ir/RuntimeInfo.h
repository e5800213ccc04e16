// Queries about the runtime's functions and their calls, derived from the table in Abi.h.
#pragma once

#include "runtime/abi/Abi.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace llvm {
class BasicBlock;
class CallBase;
class Function;
class Value;
} // namespace llvm

namespace dtiger {

/// Returns the side effects of `function`, or `nullopt` if it is not a runtime function.
std::optional<runtime::Effect> getRuntimeEffect(const llvm::Function &function);

/// Returns whether `function` is a runtime function that can report a run-time error.
bool canReportError(const llvm::Function &function);

/// Returns when calls of `function` are inlined, or `nullopt` if it is not a runtime function.
std::optional<runtime::Inlining> getRuntimeInlining(const llvm::Function &function);

/// Returns whether `value` is a direct call of the function named `calleeName`.
bool isCallOf(const llvm::Value *value, llvm::StringRef calleeName);
bool isRecordAllocation(const llvm::Value *value);
bool isArrayAllocation(const llvm::Value *value);
bool isWriteBarrier(const llvm::Value *value);

struct AllocatedLayout {
  uint32_t size;
  llvm::SmallVector<runtime::SlotSegment, 2> segments; ///< A record has one, at offset 0.
};
/// Returns the layout of the new record or object. `allocation` must satisfy `isRecordAllocation`.
AllocatedLayout getRecordLayout(const llvm::CallBase &allocation);

/// Returns whether `block` terminates the program, as the failure block of a run-time check does.
bool terminatesProgram(const llvm::BasicBlock &block);

} // namespace dtiger

// A partition is a module that defines some of the program's functions, and that is compiled to its
// own object. These are the choice of the partitions, and the linkage of the symbols they share.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

#include <optional>
#include <vector>

namespace llvm {
class Constant;
class Function;
class GlobalVariable;
class Module;
} // namespace llvm

namespace dtiger {

/// The indices of the functions of one partition, in ascending order. Never empty.
using Partition = std::vector<unsigned>;

/// The unit of a function's cost is the time to compile one AST node at -O0.
inline constexpr size_t optimizedInstructionCost = 16;

/// Distributes the functions that have `costs` over at most `requestedCount` partitions. The
/// default count depends only on `costs`, so that the output does not depend on the number of
/// threads.
std::vector<Partition> planPartitions(llvm::ArrayRef<size_t> costs,
                                      std::optional<unsigned> requestedCount);

struct PartitionID {
  unsigned index = 0;
  unsigned count = 1;
};
void setPartitionID(llvm::Module &module, PartitionID id);
PartitionID getPartitionID(const llvm::Module &module);

/// Lets every partition call `function`, which one of them defines.
void shareFunction(llvm::Function &function);
/// Returns whether `function` is part of the program and only called by it.
bool isInternalFunction(const llvm::Function &function);

/// Makes the linker merge the partitions' definitions of `variable`, which must be equal.
void shareVariable(llvm::GlobalVariable &variable);
/// Returns whether `variable` is part of the program and only named by it.
bool isInternalVariable(const llvm::GlobalVariable &variable);
/// Creates an internal variable, of which all partitions share one instance for each `name`.
llvm::GlobalVariable *createInternalVariable(llvm::Module &module, llvm::Constant *initializer,
                                             const llvm::Twine &name);

} // namespace dtiger

// Splits a module into partitions. An LLVM context belongs to one thread, so each partition is read
// into its own from the module's bitcode.
#pragma once

#include "dtiger/ir/Partitions.h"

#include "llvm/ADT/SmallVector.h"

#include <memory>

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace dtiger {

/// Such functions get partitions of their own, for the -O0 code generator.
bool isColdFunction(const llvm::Function &function);

class ModuleSplitter {
public:
  /// If it makes several partitions, changes the linkage of the symbols of `module` that they
  /// share. See `planPartitions`.
  ModuleSplitter(llvm::Module &module, std::optional<unsigned> requestedCount);

  unsigned getPartitionCount() const { return std::max<size_t>(partitions.size(), 1); }
  /// Requires more than one partition. Several threads may call it at once.
  std::unique_ptr<llvm::Module> loadPartition(unsigned index, llvm::LLVMContext &context) const;

private:
  std::vector<Partition> partitions; ///< Of the module's function definitions.
  /// For each definition. Bitcode has a function's metadata only in its body.
  std::vector<std::optional<unsigned>> sccIndices;
  llvm::SmallVector<char, 0> bitcode;
};

} // namespace dtiger

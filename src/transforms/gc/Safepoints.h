// Identifies safepoints: the calls during which the collector may run.
#pragma once

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Module.h"

namespace dtiger {

class Safepoints {
public:
  static constexpr llvm::StringLiteral leafAttribute = "gc-leaf-function";

  /// Treats every call of a Tiger function as a safepoint, unless it has `leafAttribute`, and so
  /// needs no function bodies.
  Safepoints() = default;
  /// Finds the functions of `module` that can reach an allocation.
  explicit Safepoints(const llvm::Module &module);

  bool mayCollect(const llvm::Function &function) const;
  bool mayCollect(const llvm::Instruction &instruction) const;

private:
  bool isAnalyzed = false;
  llvm::SmallPtrSet<const llvm::Function *, 32> collectingFunctions;
};

} // namespace dtiger

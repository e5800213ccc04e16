// A control-flow graph without the failure blocks of run-time checks, for drawing. Once a check's
// failure block is removed, the blocks before and after the check form one node.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace dtiger {

struct FoldedEdge {
  unsigned target;   ///< The index of a `FoldedBlock`.
  std::string label; ///< "true", "false", the values of a switch's cases, or empty.
  bool isBackEdge;
};

struct FoldedBlock {
  /// Each block but the last ends in a run-time check that continues in the next.
  llvm::SmallVector<const llvm::BasicBlock *, 2> blocks;
  llvm::SmallVector<FoldedEdge, 2> edges;
};

/// Returns the nodes in reverse post-order, without those that the entry block cannot reach.
std::vector<FoldedBlock> foldControlFlowGraph(const llvm::Function &function);

/// Returns the run-time error handler that `block` calls, or an empty string if it calls none.
llvm::StringRef getFailureHandlerName(const llvm::BasicBlock &block);

} // namespace dtiger

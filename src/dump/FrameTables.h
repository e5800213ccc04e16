// The frames, and what functions keep on the heap, as tables. --dump-frames prints them as text or
// as DOT, and the explorer draws them.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/support/SourceManager.h"

#include "llvm/ADT/MapVector.h"

#include <array>
#include <string>
#include <vector>

namespace llvm {
class DataLayout;
} // namespace llvm

namespace dtiger {

struct Row {
  std::array<std::string, 4> cells;
  const Decl *decl = nullptr; ///< The variable or method that the row describes, if any.
};

struct Table {
  std::string title;
  std::vector<Row> rows;
};

/// A use of a non-local variable, or a call, which passes a frame as the static link.
struct NonLocalUse {
  const Expr *expr;
  Row row; ///< Starts with the location. `row.decl` is the variable or the callee.
  /// The function whose frame is passed, or whose frame or environment contains the variable.
  const FunctionDecl *frameOwner;
  /// Each link that is followed, as a function and the index of a row of its frame.
  llvm::SmallVector<std::pair<const FunctionDecl *, unsigned>, 2> links;
};

struct FrameTables {
  Table frame;
  bool hasStaticLink = false;
  std::vector<const VarDecl *> localVariables; ///< The variables that have no frame slot.
  std::vector<Table> heapTables;
  std::vector<NonLocalUse> uses;
};

/// A constructor or an initializer that is never called has no frame, and no entry.
using FrameTableMap = llvm::MapVector<const FunctionDecl *, FrameTables>;

/// Requires escape analysis of `program`.
FrameTableMap describeFrames(const Program &program, const llvm::DataLayout &dataLayout,
                             const SourceManager &sources);

} // namespace dtiger

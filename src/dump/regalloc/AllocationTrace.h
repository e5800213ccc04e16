// A record of the graph-colouring allocator's work in the terms of the source program. The graph
// and the text of --dump-regalloc and the explorer page are all printed from it.
#pragma once

#include "dtiger/codegen/Coloring.h"
#include "dtiger/codegen/Target.h"
#include "dtiger/support/SourceManager.h"

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class DILocation;
} // namespace llvm

namespace dtiger {

struct TracedRegister {
  std::string name;
  unsigned number; ///< The hardware encoding, which `eax` and `rax` share.
};

/// A machine instruction or the label of a basic block.
struct TracedRow {
  std::string text;
  const llvm::DILocation *location;
  bool isLabel;
};

/// A node of the interference graph. The indices refer to `TracedIteration::values`.
struct TracedValue {
  unsigned virtualRegister;
  std::string name;
  const llvm::DILocation *location; ///< Of the variable's declaration, or of the expression.
  /// In half rows: an instruction in row R reads and writes its operands at 2R + 1.
  std::vector<regalloc::Segment> liveRange;
  std::vector<unsigned> neighbors;
  std::vector<unsigned> moves;
  std::vector<TracedRegister> precoloredMoves;
  std::optional<TracedRegister> assignedRegister; ///< Absent if the value is spilled.
};

struct TracedStep {
  regalloc::ColoringStep::Kind kind;
  unsigned value;
  std::optional<TracedRegister> selectedRegister;
  std::string description;
};

/// One iteration of build, simplify, select and spill.
struct TracedIteration {
  std::vector<TracedRow> rows;
  /// Excludes trivial temporaries: those that are not variables, are used almost immediately, and
  /// get a register at once. They still count in the degrees that the steps report.
  std::vector<TracedValue> values;
  unsigned foldedValueCount = 0;
  std::vector<TracedStep> steps;
};

struct AllocationTrace {
  /// Returns, for example, "1 spilled in 2 iterations".
  std::string formatSummary() const;

  const llvm::Function *function;
  std::vector<TracedIteration> iterations;
};

/// Generates code for `module`, and returns the traces of `functions` in the module's order.
std::vector<AllocationTrace> traceAllocation(llvm::Module &module,
                                             llvm::ArrayRef<const llvm::Function *> functions,
                                             const Target &target, const SourceManager &sources);

void printInterferenceGraphs(llvm::ArrayRef<AllocationTrace> traces, llvm::raw_ostream &out);

} // namespace dtiger

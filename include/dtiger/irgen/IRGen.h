// Generates LLVM IR from a type-checked AST.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/ir/Partitions.h"
#include "dtiger/support/SourceManager.h"

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace dtiger {

enum class DebugLevel : uint8_t {
  None,
  Calls, ///< Only calls have source locations, for backtraces. No DWARF is emitted.
  Lines, ///< All instructions have source locations, but no DWARF is emitted.
  Full,
};

struct IROptions {
  /// Attach metadata and attributes for Tiger's guarantees about memory and calls. Some are sound
  /// only together with the late GC passes, so the optimisation pipeline must run on such IR.
  bool forOptimizer = false;
  /// Clear variables at the end of their scopes, and mark static links, for root lowering.
  bool preciseRoots = false;
  /// Outline regions of very large functions, which makes the IR harder to read, and hides from
  /// a debugger the variables that regions share.
  bool outlineLargeFunctions = false;
  /// Print the program's value, an int, instead of discarding it.
  bool printResult = false;
  DebugLevel debugLevel = DebugLevel::None;
  /// Make each debug location identify its expression; see ExpressionRange.h.
  bool recordsExpressionRanges = false;
};

/// Emits `program` into `module`, which must be empty and have its target's data layout.
void generateIR(const Program &program, const SourceManager &sources, const IROptions &options,
                llvm::Module &module);

/// Emits the body of the function passed to it, unless that has been emitted already.
using BodyGenerator = llvm::unique_function<void(llvm::Function &)>;

struct IRPlan;

/// Runs the analyses that `declareIR` needs. `options.debugLevel` must be at most `Calls`.
std::shared_ptr<const IRPlan> planIR(const Program &program, const SourceManager &sources,
                                     const IROptions &options);
/// Returns the argument for `planPartitions`.
std::vector<size_t> getFunctionCosts(const IRPlan &plan);
/// Like `generateIR`, but only for `partition`, and defers the function bodies. Several threads may
/// use `plan` at once.
BodyGenerator declareIR(const IRPlan &plan, const Partition &partition, llvm::Module &module);

/// Runs LLVM's verifier. A failure is an internal compiler error.
llvm::Error verifyIR(const llvm::Module &module);
llvm::Error verifyIR(const llvm::Function &function);

} // namespace dtiger

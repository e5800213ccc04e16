// The entry points of the optimiser.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <memory>

namespace llvm {
class Function;
class Module;
class PassInstrumentationCallbacks;
class TargetMachine;
} // namespace llvm

namespace dtiger {

/// `MachineCode` adds root frames and loop strength reduction, which are hard to read.
enum class PipelineKind : uint8_t { ReadableIR, MachineCode };

class FieldEffects;

/// Optimises a module that was generated with `forOptimizer`. The optimisation level is that of
/// each `machine`, and must not be 0.
class Optimizer {
public:
  /// Registers callbacks that observe the passes.
  using CallbackRegistrar = llvm::function_ref<void(llvm::PassInstrumentationCallbacks &)>;

  explicit Optimizer(PipelineKind kind, CallbackRegistrar addCallbacks = {});
  ~Optimizer();

  /// Runs the passes that need the whole program, including the inliner.
  void runProgramPasses(llvm::Module &module, llvm::TargetMachine &machine);
  /// Runs the remaining passes and GC lowering on the program or on a partition of it. Several
  /// threads may call it at once.
  void runPartitionPasses(llvm::Module &module, llvm::TargetMachine &machine) const;

private:
  PipelineKind kind;
  CallbackRegistrar addCallbacks;
  std::unique_ptr<FieldEffects> effects;
};

/// Inserts root frames into the unoptimised `module`, generated with `preciseRoots`.
void lowerRoots(llvm::Module &module);
/// Inserts root frames into `function`, whose callees need not have bodies yet.
void lowerRoots(llvm::Function &function);

/// Prevents another tool's IPSCCP pass from miscompiling the recursive functions of `module`.
void protectRecursiveFunctions(llvm::Module &module);

} // namespace dtiger

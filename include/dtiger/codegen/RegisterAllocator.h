// The register allocator that -regalloc=coloring selects, and an interface to observe it.
#pragma once

#include "dtiger/codegen/Coloring.h"
#include "dtiger/codegen/InterferenceGraph.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/CodeGen/Register.h"

namespace llvm {
class LiveIntervals;
class MachineFunction;
class Module;
class VirtRegMap;
} // namespace llvm

namespace dtiger::regalloc {

/// One iteration of the build, colour and spill loop. The last iteration spills nothing.
struct AllocationIteration {
  const llvm::MachineFunction &function;
  const llvm::LiveIntervals &intervals;
  const llvm::VirtRegMap &virtRegMap;
  llvm::ArrayRef<llvm::Register> registers; ///< The virtual registers, indexed by `NodeId`.
  const InterferenceGraph &graph;
  const Coloring &colors;
  llvm::ArrayRef<ColoringStep> steps;
};

class AllocationObserver {
public:
  virtual ~AllocationObserver() = default;
  /// Called before the spill code of `iteration` is inserted.
  virtual void observeIteration(const AllocationIteration &iteration) = 0;
};

/// Selects the colouring allocator as LLVM's register allocator for this process.
void installAllocator();
/// Makes the allocator use only `count` general-purpose registers for the functions of `module`,
/// except where one instruction needs more, or needs a particular one.
void setRegisterLimit(llvm::Module &module, unsigned count);
/// Sets the observer of the calling thread. A null `observer` removes it.
void setObserver(AllocationObserver *observer);

} // namespace dtiger::regalloc

// Passes are identified by their registered names, so a pass that LLVM renames is enabled again.
#include "DisabledCodeGenPasses.h"

#include "dtiger/ir/TargetABI.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"

namespace dtiger {

bool isDisabledCodeGenPass(const llvm::Pass &pass, const llvm::Module &module) {
  const llvm::PassInfo *passInfo = llvm::Pass::lookupPassInfo(pass.getPassID());
  if (!passInfo)
    return false;
  // Already run by the optimisation pipeline.
  if (passInfo->getPassArgument() == "loop-reduce")
    return true;
  // Only DWARF has the locations of variables. The range skips the units that only serve
  // backtraces.
  if (llvm::is_contained({"livedebugvalues", "removeredundantdebugvalues"},
                         passInfo->getPassArgument()))
    return module.debug_compile_units().empty();
  // The list was measured on x86-64. Other targets need some of these passes for correct code.
  if (getTargetABI(module).architecture != Architecture::X86_64)
    return false;
  static const llvm::StringSet<> disabledPassNames{
      // Floating point, integers wider than 128 bits, atomics and matrix tiles.
      "expand-ir-insts", "partially-inline-libcalls", "replace-with-veclib", "x86-fp-stackifier",
      "atomic-expand", "x86-lower-amx-intrinsics", "x86-lower-amx-type", "tilepreconfig",
      "x86-fast-pre-tile-config", "x86-fast-tile-config", "x86-lower-tile-copy",
      // Exceptions, indirect branches, dynamic allocas, and other languages' runtimes.
      "dwarf-eh-prepare", "funclet-layout", "indirectbr-expand", "callbrprepare",
      "x86-dyn-alloca-expander", "x86argumentstackrebase", "objc-arc-contract", "mergeicmps",
      "expand-memcmp",
      // LLVM's garbage collection support.
      "gc-lowering", "shadow-stack-gc-lowering", "gc-analysis", "fixup-statepoint-caller-saved",
      "stackmap-liveness",
      // Instrumentation and hardening that dtiger has no option for.
      "post-inline-ee-instrument", "fentry-insert", "xray-instrumentation", "patchable-function",
      "machine-sanmd", "pseudo-probe-inserter", "remove-loads-into-fake-uses", "safe-stack", "kcfi",
      "x86-slh", "x86-seses", "x86-return-thunks", "x86-lvi-load", "x86-lvi-ret",
      "stack-frame-layout", "unpack-mi-bundles",
      // Optimisations that cost compile time and improve no benchmark.
      "canon-freeze", "consthoist", "interleaved-access", "x86-partial-reduction",
      "x86-domain-reassignment", "opt-phis", "early-ifcvt", "lrshrink", "x86-optimize-leas",
      "x86-cf-opt", "x86-avoid-sfb", "regallocscoringpass", "machinelicm", "machine-latecleanup",
      "post-RA-sched", "x86-execution-domain-fix", "break-false-deps", "dead-mi-elimination",
      "machine-scheduler", "machine-cp",
      // Converting conditional moves to branches makes a binary heap 60% slower.
      "x86-cmov-conversion"};
  return disabledPassNames.contains(passInfo->getPassArgument());
}

} // namespace dtiger

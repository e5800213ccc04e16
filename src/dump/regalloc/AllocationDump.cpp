// The entry points of --dump-regalloc, and its text format.
#include "dtiger/dump/AllocationDump.h"

#include "AllocationTrace.h"
#include "DebugVariables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar.h"

using namespace llvm;

namespace dtiger {
namespace {

void printLiveRanges(const TracedIteration &iteration, raw_ostream &out) {
  size_t nameWidth = 0;
  for (const TracedValue &value : iteration.values)
    nameWidth = std::max(nameWidth, value.name.size());
  out << "  live ranges (trivial temporaries folded: " << iteration.foldedValueCount << "):\n";
  for (const TracedValue &value : iteration.values) {
    out << "    " << left_justify(value.name, nameWidth) << "  "
        << left_justify(value.assignedRegister ? value.assignedRegister->name : "spilled", 7);
    for (const regalloc::Segment segment : value.liveRange)
      out << ' ' << segment.begin / 2 << '-' << (segment.end - 1) / 2;
    out << '\n';
  }
}

void printTrace(const AllocationTrace &trace, raw_ostream &out) {
  out << trace.function->getName() << ": " << trace.formatSummary() << '\n';
  for (const auto [iterationIndex, iteration] : enumerate(trace.iterations)) {
    out << "iteration " << iterationIndex + 1 << "\n  instructions:\n";
    for (const auto [index, row] : enumerate(iteration.rows))
      out << formatv("  {0,4}  {1}{2}\n", index, row.isLabel ? "" : "  ", row.text);
    printLiveRanges(iteration, out);
    out << "  steps:\n";
    for (const TracedStep &step : iteration.steps)
      out << "    " << step.description << '\n';
  }
}

} // namespace

void promoteVariables(Module &module, const Target &target) {
  legacy::FunctionPassManager passes(&module);
  passes.add(createSROAPass());
  for (Function &function : module.getFunctionDefs()) {
    adaptDebugVariables(function);
    passes.run(function);
  }
  // The instruction selector of -O0 folds no constant or address into an instruction.
  target.machine->setOptLevel(CodeGenOptLevel::Less);
}

void dumpRegisterAllocation(Module &module, ArrayRef<const Function *> functions, DumpFormat format,
                            const Target &target, const SourceManager &sources, raw_ostream &out) {
  const std::vector<AllocationTrace> traces = traceAllocation(module, functions, target, sources);
  if (format == DumpFormat::Dot)
    printInterferenceGraphs(traces, out);
  else
    interleave(traces, out, [&](const AllocationTrace &trace) { printTrace(trace, out); }, "\n");
}

} // namespace dtiger

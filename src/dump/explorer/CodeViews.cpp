// The optimiser runs once for the optimised IR, its passes and its assembly. The IR is listed
// before root frames and strength reduction are added, as --dump-ir prints it.
#include "CodeViews.h"

#include "FoldedCFG.h"
#include "Listing.h"
#include "PassRecorder.h"
#include "regalloc/AllocationTrace.h"

#include "dtiger/dump/AllocationDump.h"
#include "dtiger/dump/FunctionFilter.h"
#include "dtiger/ir/SymbolNames.h"
#include "dtiger/transforms/Optimizer.h"

#include "llvm/ADT/Any.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace dtiger::explorer {
namespace {

void writeBlock(const FoldedBlock &node, unsigned entryIndex, const Listing &listing,
                json::OStream &json) {
  json.attribute("name", node.blocks.front()->getName());
  json.attributeArray("lineRanges", [&] {
    for (const BasicBlock *block : node.blocks)
      json.value({listing.blockLines.at(block).first, listing.blockLines.at(block).second});
  });
  json.attributeArray("edges", [&] {
    for (const FoldedEdge &edge : node.edges)
      json.value({entryIndex + edge.target, edge.label});
  });
}

void writeFunctionIR(ArrayRef<Function *> definitions, const ProgramIndex &index,
                     GraphLayouts &layouts, json::OStream &json) {
  constexpr std::pair<unsigned, unsigned> blockSize{184, 50};
  Listing listing;
  GraphShape graph{/*isDirected=*/true};
  json.attributeArray("blocks", [&] {
    for (Function *definition : definitions) {
      listing.appendIR(*definition);
      const unsigned entryIndex = graph.nodeSizes.size();
      for (const FoldedBlock &node : foldControlFlowGraph(*definition)) {
        for (const FoldedEdge &edge : node.edges)
          graph.edges.emplace_back(graph.nodeSizes.size(), entryIndex + edge.target);
        graph.nodeSizes.push_back(blockSize);
        json.object([&] { writeBlock(node, entryIndex, listing, json); });
      }
    }
  });
  json.attribute("layout", layouts.addGraph(graph));
  listing.writeLines(index, json);
}

void writeIR(Module &module, const ProgramIndex &index, GraphLayouts &layouts,
             json::OStream &json) {
  json.attributeArray("ir", [&] {
    for (const ArrayRef<Function *> definitions : index.groupFunctions(module))
      json.object([&] { writeFunctionIR(definitions, index, layouts, json); });
  });
}

/// The code generator skips a function whose definition is available externally. The backtrace
/// table requires the entry point.
void skipUnselectedFunctions(Module &module, const ProgramIndex &index) {
  for (Function &function : module.getFunctionDefs())
    if (!index.findFunction(function) && function.getName() != entryPointName)
      function.setLinkage(GlobalValue::AvailableExternallyLinkage);
}

StringRef getStepKindName(regalloc::ColoringStep::Kind kind) {
  using enum regalloc::ColoringStep::Kind;
  switch (kind) {
  case Simplify: return "simplify";
  case PotentialSpill: return "potential-spill";
  case Select: return "select";
  case PreSpill:
  case Evict:
  case Spill: return "spill";
  }
  std::unreachable();
}

void writeValue(const TracedValue &value, const ProgramIndex &index, json::OStream &json) {
  json.attribute("name", value.name);
  json.attributeBegin("origin");
  index.writeOrigin(value.location, json);
  json.attributeEnd();
  json.attributeArray("liveRange", [&] {
    for (const regalloc::Segment segment : value.liveRange)
      json.value({segment.begin, segment.end});
  });
  json.attribute("neighbors", json::Array(value.neighbors));
  json.attribute("moves", json::Array(value.moves));
}

GraphShape getInterferenceShape(const TracedIteration &iteration) {
  // For two lines in the page's 12-pixel monospaced font: the name and the register.
  constexpr unsigned characterWidth = 7;
  constexpr unsigned padding = 16;
  constexpr unsigned minNameLength = 6;
  constexpr unsigned height = 34;
  GraphShape graph{/*isDirected=*/false};
  for (const auto [index, value] : enumerate(iteration.values)) {
    graph.nodeSizes.emplace_back(
        std::max<unsigned>(value.name.size(), minNameLength) * characterWidth + padding, height);
    for (const unsigned neighbor : value.neighbors)
      if (neighbor < index)
        graph.edges.emplace_back(neighbor, index);
  }
  return graph;
}

void writeIteration(const TracedIteration &iteration, const ProgramIndex &index,
                    GraphLayouts &layouts, json::OStream &json) {
  Listing listing;
  for (const TracedRow &row : iteration.rows)
    listing.appendLine((row.isLabel ? "" : "  ") + row.text, row.location);
  listing.writeLines(index, json);
  json.attribute("layout", layouts.addGraph(getInterferenceShape(iteration)));
  json.attribute("foldedCount", iteration.foldedValueCount);
  json.attributeArray("values", [&] {
    for (const TracedValue &value : iteration.values)
      json.object([&] { writeValue(value, index, json); });
  });
  json.attributeArray("steps", [&] {
    for (const TracedStep &step : iteration.steps)
      json.object([&] {
        json.attribute("kind", getStepKindName(step.kind));
        json.attribute("value", step.value);
        json.attribute("description", StringRef(step.description));
        if (const std::optional<TracedRegister> &reg = step.selectedRegister)
          json.attribute("register", json::Array{reg->name, reg->number});
      });
  });
}

} // namespace

void writeLevel(GeneratedModule &code, bool recordsPasses, const ProgramIndex &index,
                GraphLayouts &layouts, json::OStream &json) {
  Module &module = *code.module;
  if (code.target->options.optLevel == 0) {
    writeIR(module, index, layouts, json);
    lowerRoots(module);
  } else {
    const auto recorder = recordsPasses ? std::make_unique<PassRecorder>(module, index) : nullptr;
    const auto addCallbacks = [&](PassInstrumentationCallbacks &callbacks) {
      if (recorder)
        recorder->addCallbacks(callbacks);
      callbacks.registerBeforeNonSkippedPassCallback([&](StringRef className, const Any &) {
        if (callbacks.getPassNameForClassName(className) == "tiger-lower-roots")
          writeIR(module, index, layouts, json);
      });
    };
    Optimizer optimizer(PipelineKind::MachineCode, addCallbacks);
    optimizer.runProgramPasses(module, *code.target->machine);
    optimizer.runPartitionPasses(module, *code.target->machine);
    if (recorder)
      recorder->writeHistories(json);
  }
  skipUnselectedFunctions(module, index);
  json.attributeArray("assembly", [&] {
    for (const Listing &listing : listAssembly(module, *code.target, index))
      json.object([&] { listing.writeLines(index, json); });
  });
}

void writeColoring(GeneratedModule &code, const ProgramIndex &index, const SourceManager &sources,
                   GraphLayouts &layouts, json::OStream &json) {
  Module &module = *code.module;
  promoteVariables(module, *code.target);
  skipUnselectedFunctions(module, index);
  std::vector<const Function *> definitions;
  for (const FunctionDecl *function : index.getFunctions())
    definitions.push_back(module.getFunction(getSymbolName(*function)));
  const std::vector<AllocationTrace> traces =
      traceAllocation(module, definitions, *code.target, sources);
  DenseMap<const Function *, ArrayRef<TracedIteration>> iterations;
  for (const AllocationTrace &trace : traces)
    iterations[trace.function] = trace.iterations;
  json.attributeArray("functions", [&] {
    for (const Function *definition : definitions)
      json.array([&] {
        for (const TracedIteration &iteration : iterations.lookup(definition))
          json.object([&] { writeIteration(iteration, index, layouts, json); });
      });
  });
}

} // namespace dtiger::explorer

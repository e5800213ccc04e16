// Prints the interference graph of each function's last allocator iteration, plus the values that
// earlier iterations spilled, with the edges that they had when they were spilled.
#include "AllocationTrace.h"
#include "DotEscaping.h"

#include "llvm/IR/Function.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace llvm;

namespace dtiger {
namespace {

/// One fill colour per general-purpose register, light enough for black labels.
constexpr const char *fillColors[] = {
    "#ffb3b3", "#ffe680", "#b3e6b3", "#a8d8ff", "#d9b3ff", "#ffc999", "#99e6e0", "#ffb3e0",
    "#d6e685", "#b8bfff", "#e0c9a6", "#7fd4a8", "#f2a07f", "#7fb8d9", "#c99bc0", "#c9c97f",
    "#ff8f8f", "#f2cc3d", "#80cc80", "#70b0ff", "#bf8fff", "#ffa64d", "#4dd2c8", "#ff85c8",
    "#b3cc4d", "#949eff", "#c9a877", "#d9f2d9", "#ffe0d1", "#d6ecf5", "#eed9ea", "#d4d4d4"};

const char *getRegisterFillColor(const TracedRegister &reg) {
  return fillColors[reg.number % std::size(fillColors)];
}

class ClusterWriter {
public:
  explicit ClusterWriter(unsigned functionIndex) : functionIndex(functionIndex) {}

  void writeCluster(const AllocationTrace &trace, raw_ostream &out) {
    for (const TracedIteration &iteration : trace.iterations)
      for (const TracedValue &value : iteration.values)
        if (&iteration == &trace.iterations.back() || !value.assignedRegister)
          addValue(iteration, value);

    out << "  subgraph cluster" << functionIndex << " {\n    label="
        << quoteDotString(formatv("{0}: {1}\ntrivial temporaries folded: {2}",
                                  trace.function->getName(), trace.formatSummary(),
                                  trace.iterations.back().foldedValueCount)
                              .str())
        << ";\n";
    // Graphviz omits a cluster without nodes.
    if (nodes.empty())
      out << "    f" << functionIndex << " [style=invis, label=\"\"];\n";
    for (const auto &[id, attributes] : nodes)
      out << "    " << id << " [" << attributes << "];\n";
    const auto writeEdges = [&](const std::set<Edge> &edges, StringRef attributes) {
      for (const auto &[from, to] : edges)
        if (nodes.contains(from) && nodes.contains(to))
          out << "    " << from << " -- " << to << attributes << ";\n";
    };
    writeEdges(spilledInterferences, " [color=\"#cc000040\"]");
    writeEdges(interferences, "");
    writeEdges(moves, " [style=dashed, color=blue3]");
    out << "  }\n";
  }

private:
  using Edge = std::pair<std::string, std::string>;

  std::string formatNodeId(const TracedValue &value) const {
    return formatv("f{0}v{1}", functionIndex, value.virtualRegister);
  }

  void addValue(const TracedIteration &iteration, const TracedValue &value) {
    const std::string id = formatNodeId(value);
    if (const std::optional<TracedRegister> &reg = value.assignedRegister)
      nodes[id] =
          formatv("label={0}, fillcolor=\"{1}\"", quoteDotString(value.name + "\n" + reg->name),
                  getRegisterFillColor(*reg));
    else
      nodes[id] = "label=" + quoteDotString(value.name + "\nspilled") +
                  ", shape=octagon, fillcolor=white, color=red3, fontcolor=red3, penwidth=2";

    const auto createEdge = [&](const std::string &otherId) -> Edge {
      return std::minmax(id, otherId);
    };
    for (const unsigned neighbor : value.neighbors)
      (value.assignedRegister ? interferences : spilledInterferences)
          .insert(createEdge(formatNodeId(iteration.values[neighbor])));
    for (const unsigned other : value.moves)
      moves.insert(createEdge(formatNodeId(iteration.values[other])));
    for (const TracedRegister &reg : value.precoloredMoves) {
      const std::string registerId = formatv("f{0}_{1}", functionIndex, reg.name);
      nodes[registerId] = formatv("label={0}, fillcolor=\"{1}\", shape=box, width=0.4, height=0.25",
                                  quoteDotString(reg.name), getRegisterFillColor(reg));
      moves.insert(createEdge(registerId));
    }
  }

  const unsigned functionIndex;
  std::map<std::string, std::string> nodes; ///< The attributes, by node identifier.
  std::set<Edge> interferences;
  std::set<Edge> spilledInterferences; ///< Numerous, so printed in a translucent colour.
  std::set<Edge> moves;
};

} // namespace

void printInterferenceGraphs(ArrayRef<AllocationTrace> traces, raw_ostream &out) {
  out << "graph interference {\n"
         "  graph [layout=fdp, K=0.7, overlap=prism, outputorder=edgesfirst];\n"
         "  graph [fontname=Helvetica, color=gray70];\n"
         "  node [style=filled, fontname=Helvetica, fontsize=11, margin=0.02, width=0.6];\n"
         "  edge [color=\"#00000060\"];\n";
  for (const auto [index, trace] : enumerate(traces))
    ClusterWriter(index).writeCluster(trace, out);
  out << "}\n";
}

} // namespace dtiger

// --dump-cfg: prints each node of a folded control-flow graph as a table of instructions and their
// source lines. Invisible edges from the bottom of each function to the entry of the next make
// Graphviz stack the functions.
#include "dtiger/dump/CFGPrinter.h"

#include "DotEscaping.h"
#include "FoldedCFG.h"
#include "InstructionListing.h"

#include "dtiger/codegen/SourceLineTracker.h"
#include "dtiger/ir/RuntimeInfo.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Formats each line of `text` as rows of an HTML-like label, in `color`, and wraps it at spaces.
std::string formatLabelRows(StringRef text, StringRef color, unsigned indentWidth) {
  constexpr size_t maxRowLength = 64;
  constexpr unsigned continuationIndentWidth = 6;
  std::string rows;
  for (StringRef line : split(text, '\n')) {
    for (unsigned width = indentWidth; !line.empty(); width = continuationIndentWidth) {
      size_t length = line.size() <= maxRowLength ? line.size() : line.rfind(' ', maxRowLength + 1);
      if (length == StringRef::npos || length == 0)
        length = std::min(line.find(' ', maxRowLength), line.size());
      rows += formatv("<font color=\"{0}\">{1}{2}</font><br/>\n", color, std::string(width, ' '),
                      escapeDotHTML(line.take_front(length)));
      line = line.drop_front(length).ltrim();
    }
  }
  return rows;
}

class CFGWriter {
public:
  CFGWriter(const Module &module, const SourceManager &sources, raw_ostream &out)
      : listing(module), lines(sources), out(out) {}

  void writeFunction(const Function &function) {
    const unsigned entryId = nodeCount;
    for (const unsigned id : std::exchange(bottomNodeIds, {}))
      stackingEdges.emplace_back(id, entryId);
    out << "subgraph " << quoteDotString("cluster " + function.getName().str())
        << " {\n\tlabel=" << quoteDotString(function.getName()) << ";\n";
    for (const FoldedBlock &node : foldControlFlowGraph(function)) {
      const unsigned id = nodeCount++;
      out << "\tb" << id << " [label=<" << formatLabel(node) << ">];\n";
      for (const FoldedEdge &edge : node.edges)
        out << "\tb" << id << " -> b" << entryId + edge.target << formatEdgeAttributes(edge)
            << ";\n";
      if (all_of(node.edges, std::mem_fn(&FoldedEdge::isBackEdge)))
        bottomNodeIds.push_back(id);
    }
    out << "}\n";
  }

  void writeStackingEdges() {
    for (const auto &[from, to] : stackingEdges)
      out << 'b' << from << " -> b" << to << " [style=invis];\n";
  }

private:
  static std::string formatEdgeAttributes(const FoldedEdge &edge) {
    if (edge.label.empty())
      return "";
    return formatv(" [label=\" {0}\"{1}]", edge.label,
                   edge.label == "true"    ? ", color=green4"
                   : edge.label == "false" ? ", color=red3"
                                           : "");
  }

  /// A node that ends the program gets a red header.
  std::string formatLabel(const FoldedBlock &node) {
    std::string rows;
    lines.resetLocation();
    for (const BasicBlock *block : node.blocks) {
      for (const Instruction &instruction : *block) {
        if (const auto line = lines.advanceToLocation(instruction.getDebugLoc()))
          rows += formatLabelRows(*line, "#1a7f37", 0);
        const std::string check = instruction.isTerminator() ? formatCheck(instruction) : "";
        rows += check.empty() ? formatLabelRows(listing.getText(instruction), "black", 2)
                              : formatLabelRows(check, "#b42318", 2);
      }
    }
    return formatv("<table border=\"0\" cellspacing=\"0\" cellpadding=\"4\">"
                   "<tr><td align=\"left\" bgcolor=\"{0}\"><b>{1}</b></td></tr>\n"
                   "<tr><td align=\"left\" balign=\"left\">{2}</td></tr></table>",
                   terminatesProgram(*node.blocks.back()) ? "#f8cecc" : "#dae8fc",
                   node.blocks.front()->hasName() ? node.blocks.front()->getName() : "(unnamed)",
                   rows);
  }

  /// Returns the summary of a branch to a failure block, or an empty string for any other.
  std::string formatCheck(const Instruction &terminator) const {
    StringRef text = listing.getText(terminator);
    if (!text.consume_front("br i1 "))
      return "";
    for (const auto [index, successor] : enumerate(successors(&terminator)))
      if (const StringRef handler = getFailureHandlerName(*successor); !handler.empty())
        return formatv("{0} {1}: {2}", index == 0 ? "if" : "unless", text.split(',').first,
                       handler);
    return "";
  }

  const InstructionListing listing;
  SourceLineTracker lines;
  raw_ostream &out;
  unsigned nodeCount = 0;
  /// The nodes of the previous function that have no forward edge.
  std::vector<unsigned> bottomNodeIds;
  std::vector<std::pair<unsigned, unsigned>> stackingEdges;
};

} // namespace

void printControlFlowGraphs(const Module &module, ArrayRef<const Function *> functions,
                            const SourceManager &sources, raw_ostream &out) {
  out << "digraph flow {\n"
         "graph [fontname=Helvetica, color=gray70, ranksep=0.15, labeljust=l];\n"
         "node [shape=box, margin=0, color=gray40, fontname=monospace, fontsize=9];\n"
         "edge [fontname=Helvetica, fontsize=9, arrowsize=0.7];\n";
  CFGWriter writer(module, sources, out);
  for (const Function *function : functions)
    writer.writeFunction(*function);
  writer.writeStackingEdges();
  out << "}\n";
}

} // namespace dtiger

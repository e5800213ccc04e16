// Lays out many graphs in one run of Graphviz. Graphviz receives only the sizes of the nodes and
// returns only coordinates; the page draws the graphs and their text.
#pragma once

#include "dtiger/dump/Explorer.h"

#include "llvm/Support/JSON.h"

namespace dtiger::explorer {

struct GraphShape {
  /// A directed graph is laid out in ranks, with curved edges; an undirected one by forces.
  bool isDirected;
  std::vector<std::pair<unsigned, unsigned>> nodeSizes = {}; ///< Width and height, in pixels.
  std::vector<std::pair<unsigned, unsigned>> edges = {};     ///< Without duplicates.
};

class GraphLayouts {
public:
  /// Returns the index of the layout of `graph`, or -1 if it is empty or too large to be read.
  int addGraph(const GraphShape &graph);
  /// Writes the attribute "layouts".
  llvm::Error writeLayouts(const GraphvizRunner &runGraphviz, llvm::json::OStream &json) const;

private:
  std::string dotText;
  std::vector<bool> isDirected; ///< By the index of the layout.
};

} // namespace dtiger::explorer

// Graph colouring: assigns a physical register to each node of an interference graph.
#pragma once

#include "dtiger/codegen/InterferenceGraph.h"

#include <optional>
#include <vector>

namespace dtiger::regalloc {

/// Indexed by `NodeId`. A node without a colour is to be spilled.
using Coloring = std::vector<std::optional<Color>>;

struct ColoringStep {
  enum class Kind : uint8_t {
    PreSpill,       ///< `findInterferences` has spilled the node.
    Simplify,       ///< The node is removed, and is certain to get a colour.
    PotentialSpill, ///< The node is removed optimistically.
    Select,         ///< The node is reinserted with `color`.
    Evict,          ///< The node loses its colour to an unspillable neighbour.
    Spill,          ///< No colour is free for the node.
  };

  Kind kind;
  NodeId node;
  std::optional<Color> color = std::nullopt;
};

/// Assigns each node one of its `allowedColors` that overlaps no neighbour's colour. An unspillable
/// node stays uncoloured only if each of its `allowedColors` overlaps an unspillable neighbour's.
/// If `steps` is non-null, each decision is appended to it.
Coloring colorGraph(const InterferenceGraph &graph, std::vector<ColoringStep> *steps = nullptr);

} // namespace dtiger::regalloc

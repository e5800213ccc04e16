// Minimizes a graph of function types: merges the nodes whose infinite expansions are equal.
#pragma once

#include "dtiger/ast/Type.h"

#include <compare>
#include <vector>

namespace dtiger {

/// A parameter or result type: an interned `type`, or the node at `nodeIndex` if `type` is null.
struct TypeEdge {
  auto operator<=>(const TypeEdge &) const = default;

  const Type *type = nullptr;
  unsigned nodeIndex = 0;
};

/// Each node is a function type, with an edge for each parameter and a last one for the result.
using TypeGraph = std::vector<std::vector<TypeEdge>>;

struct MinimalGraph {
  TypeGraph graph;
  std::vector<unsigned> nodeIndices; ///< For each input node, the equal node of `graph`.
};

/// Isomorphic inputs give the same `MinimalGraph::graph`, with the same numbering of its nodes.
MinimalGraph minimizeGraph(const TypeGraph &graph);

} // namespace dtiger

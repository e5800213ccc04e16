// Hash-consing, extended to cyclic graphs. The strongly connected components of a graph are
// interned successors first, so every edge that leaves one leads to an interned type. A type that
// is on no cycle is looked up by its parameter and result types.
//
// The types of a cyclic component are either all new, or all equal to types of one interned
// component. If it has an edge into that component, a simultaneous traversal of both finds the
// equal types. Otherwise its minimal graph is isomorphic to that component, and is the lookup key.
#include "ArrowTypeTable.h"

#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"

namespace dtiger {
namespace {

/// The form of a `TypeGraph` node that `llvm::scc_iterator` traverses.
struct GraphNode {
  llvm::SmallVector<GraphNode *, 2> successors;
};

struct GraphNodeTraits {
  using NodeRef = GraphNode *;
  using ChildIteratorType = GraphNode **;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  // NOLINTBEGIN(readability-identifier-naming): llvm::GraphTraits requires these names.
  static ChildIteratorType child_begin(NodeRef node) { return node->successors.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

/// Returns the sorted node indices of each strongly connected component, successors first.
std::vector<std::vector<unsigned>> findStronglyConnectedComponents(const TypeGraph &graph) {
  std::vector<GraphNode> nodes(graph.size());
  GraphNode root;
  for (auto [node, edges] : llvm::zip(nodes, graph)) {
    root.successors.push_back(&node);
    for (const TypeEdge &edge : edges)
      if (!edge.type)
        node.successors.push_back(&nodes[edge.nodeIndex]);
  }
  std::vector<std::vector<unsigned>> components;
  for (auto scc = llvm::scc_iterator<GraphNode *, GraphNodeTraits>::begin(&root);
       scc->front() != &root; ++scc) {
    std::vector<unsigned> &component = components.emplace_back();
    for (const GraphNode *node : *scc)
      component.push_back(node - nodes.data());
    llvm::sort(component);
  }
  return components;
}

/// Returns the type that each node of the strongly connected `graph` equals if `firstNode` equals
/// `firstType`; otherwise an empty vector.
std::vector<const Type *> matchGraph(const TypeGraph &graph, unsigned firstNode,
                                     const Type *firstType) {
  llvm::SmallMapVector<unsigned, const Type *, 8> matches;
  matches.try_emplace(firstNode, firstType);
  for (size_t index = 0; index < matches.size(); ++index) {
    auto [node, type] = matches.begin()[index];
    const auto *arrow = llvm::dyn_cast<ArrowType>(type);
    if (!arrow || arrow->params.size() + 1 != graph[node].size())
      return {};
    for (auto [edgeIndex, edge] : llvm::enumerate(graph[node])) {
      const Type *component =
          edgeIndex < arrow->params.size() ? arrow->params[edgeIndex] : arrow->result;
      if (component !=
          (edge.type ? edge.type : matches.try_emplace(edge.nodeIndex, component).first->second))
        return {};
    }
  }
  std::vector<const Type *> types(graph.size());
  for (auto [node, type] : matches)
    types[node] = type;
  return types;
}

} // namespace

void ArrowTypeTable::defineType(ArrowType &type, llvm::ArrayRef<const Type *> components) {
  components = arena.copyArray(components);
  type.params = components.drop_back();
  type.result = components.back();
  typesByComponents[components] = &type;
}

const Type *ArrowTypeTable::internType(llvm::ArrayRef<const Type *> components,
                                       llvm::StringRef spelling) {
  if (llvm::is_contained(components, &errorType))
    return &errorType;
  if (const ArrowType *type = typesByComponents.lookup(components))
    return type;
  auto *type = arena.create<ArrowType>();
  type->spelling = spelling;
  defineType(*type, components);
  return type;
}

std::vector<const Type *> ArrowTypeTable::internGraph(const TypeGraph &graph,
                                                      llvm::ArrayRef<llvm::StringRef> spellings) {
  std::vector<const Type *> types(graph.size());
  for (const std::vector<unsigned> &nodes : findStronglyConnectedComponents(graph)) {
    TypeGraph subgraph;
    std::vector<llvm::StringRef> subgraphSpellings;
    std::vector<const Type *> edgeTypes;
    for (unsigned node : nodes) {
      subgraphSpellings.push_back(spellings[node]);
      for (TypeEdge &edge : subgraph.emplace_back(graph[node])) {
        if (!edge.type && types[edge.nodeIndex])
          edge = {types[edge.nodeIndex], 0};
        else if (!edge.type)
          edge.nodeIndex = llvm::lower_bound(nodes, edge.nodeIndex) - nodes.begin();
        edgeTypes.push_back(edge.type);
      }
    }
    std::vector<const Type *> subgraphTypes(nodes.size(), &errorType);
    if (!llvm::is_contained(edgeTypes, nullptr))
      subgraphTypes = {internType(edgeTypes, subgraphSpellings.front())};
    else if (!llvm::is_contained(edgeTypes, &errorType))
      subgraphTypes = internCycle(subgraph, subgraphSpellings);
    for (auto [node, type] : llvm::zip_equal(nodes, subgraphTypes))
      types[node] = type;
  }
  return types;
}

/// `graph` is strongly connected and has a cycle.
std::vector<const Type *> ArrowTypeTable::internCycle(const TypeGraph &graph,
                                                      llvm::ArrayRef<llvm::StringRef> spellings) {
  MinimalGraph minimal = minimizeGraph(graph);
  // The first numbering depends on the sizes of the merged blocks; the second is canonical.
  MinimalGraph canonical = minimizeGraph(minimal.graph);
  std::vector<const Type *> cycleTypes = matchReferencedCycle(canonical.graph);
  auto getCanonicalIndex = [&](size_t node) {
    return canonical.nodeIndices[minimal.nodeIndices[node]];
  };
  if (cycleTypes.empty()) {
    auto [cycle, isNew] = cycles.try_emplace(canonical.graph);
    if (isNew) {
      cycle->second = createCycle(canonical.graph);
      for (size_t node = graph.size(); node-- != 0;) // The first spelling is assigned last.
        cycle->second[getCanonicalIndex(node)]->spelling = spellings[node];
    }
    cycleTypes.assign(cycle->second.begin(), cycle->second.end());
  }
  std::vector<const Type *> types(graph.size());
  for (size_t node = 0; node < graph.size(); ++node)
    types[node] = cycleTypes[getCanonicalIndex(node)];
  return types;
}

/// Returns the types of `graph` if they are in a cycle that it refers to; otherwise an empty
/// vector. A cycle refers only to earlier ones, so only the latest such cycle can match.
std::vector<const Type *> ArrowTypeTable::matchReferencedCycle(const TypeGraph &graph) const {
  size_t latestCycleIndex = 0;
  unsigned firstNode = 0;
  llvm::ArrayRef<const ArrowType *> candidates;
  for (auto [node, edges] : llvm::enumerate(graph)) {
    for (auto [edgeIndex, edge] : llvm::enumerate(edges)) {
      size_t cycleIndex = cycleIndices.lookup(edge.type);
      auto entry = cyclePredecessors.find({edge.type, edgeIndex});
      llvm::ArrayRef<const ArrowType *> predecessors;
      if (entry != cyclePredecessors.end())
        predecessors = entry->second;
      if (cycleIndex > latestCycleIndex ||
          (cycleIndex == latestCycleIndex && predecessors.size() < candidates.size())) {
        latestCycleIndex = cycleIndex;
        firstNode = node;
        candidates = predecessors;
      }
    }
  }
  for (const ArrowType *candidate : candidates)
    if (std::vector<const Type *> types = matchGraph(graph, firstNode, candidate); !types.empty())
      return types;
  return {};
}

std::vector<ArrowType *> ArrowTypeTable::createCycle(const TypeGraph &graph) {
  std::vector<ArrowType *> types(graph.size());
  for (ArrowType *&type : types) {
    type = arena.create<ArrowType>();
    cycleIndices[type] = cycles.size();
  }
  for (auto [type, edges] : llvm::zip(types, graph)) {
    llvm::SmallVector<const Type *> components;
    for (const TypeEdge &edge : edges) {
      if (!edge.type)
        cyclePredecessors[{types[edge.nodeIndex], components.size()}].push_back(type);
      components.push_back(edge.type ? edge.type : types[edge.nodeIndex]);
    }
    defineType(*type, components);
  }
  return types;
}

} // namespace dtiger

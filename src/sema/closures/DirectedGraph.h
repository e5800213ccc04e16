// A directed graph of arbitrary keys, for LLVM's implementation of Tarjan's algorithm.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <deque>

namespace dtiger {

struct GraphNode {
  const void *key;
  llvm::SmallVector<const GraphNode *, 2> successors;
};

} // namespace dtiger

template <> struct llvm::GraphTraits<const dtiger::GraphNode *> {
  using NodeRef = const dtiger::GraphNode *;
  using ChildIteratorType = const NodeRef *;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  static ChildIteratorType child_begin(NodeRef node) { return node->successors.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->successors.end(); }
};

namespace dtiger {

template <class Key> class DirectedGraph {
public:
  GraphNode &addNode(const Key *key) {
    GraphNode *&node = nodesByKey[key];
    if (!node)
      root.successors.push_back(node = &nodes.emplace_back(key));
    return *node;
  }

  void addEdge(const Key *source, const Key *target) {
    GraphNode &node = addNode(source);
    node.successors.push_back(&addNode(target));
  }

  /// Returns the strongly connected components, each after all those that it has an edge to.
  std::vector<llvm::SmallVector<const Key *, 1>> findComponents() const {
    std::vector<llvm::SmallVector<const Key *, 1>> components;
    for (auto component = llvm::scc_begin(&root); (*component).front() != &root; ++component)
      components.push_back(llvm::map_to_vector<1>(
          *component, [](const GraphNode *node) { return static_cast<const Key *>(node->key); }));
    return components;
  }

private:
  GraphNode root{};
  std::deque<GraphNode> nodes;
  llvm::DenseMap<const Key *, GraphNode *> nodesByKey;
};

} // namespace dtiger

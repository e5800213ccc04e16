// Hopcroft's partition refinement. The nodes start in one block for each list of interned types.
// Each block then splits the blocks of its predecessors, and the smaller part of a split becomes a
// new block, so a node is in at most log n splitters.
//
// Blocks are numbered in creation order, which depends only on types, edge indices, earlier block
// numbers and block sizes. The numbering is therefore independent of that of the input nodes.
#include "GraphMinimization.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <map>

namespace dtiger {
namespace {

/// Each block is a contiguous range of `nodes`.
class Partition {
public:
  explicit Partition(unsigned nodeCount)
      : nodes(llvm::seq(nodeCount).begin(), llvm::seq(nodeCount).end()), positions(nodes),
        blockIndices(nodeCount), blocks{nodes} {}

  size_t getBlockCount() const { return blocks.size(); }
  llvm::ArrayRef<unsigned> getBlock(size_t index) const { return blocks[index]; }
  const std::vector<unsigned> &getBlockIndices() const { return blockIndices; }

  /// Separates the distinct `markedNodes` from the other nodes of their blocks.
  void splitBlocks(llvm::ArrayRef<unsigned> markedNodes) {
    std::map<unsigned, size_t> markedCounts;
    for (unsigned node : markedNodes) {
      unsigned &firstUnmarked = blocks[blockIndices[node]][markedCounts[blockIndices[node]]++];
      unsigned otherNode = firstUnmarked;
      std::swap(firstUnmarked, nodes[positions[node]]);
      std::swap(positions[otherNode], positions[node]);
    }
    for (auto [index, markedCount] : markedCounts) {
      llvm::MutableArrayRef<unsigned> smaller = blocks[index].take_front(markedCount);
      llvm::MutableArrayRef<unsigned> larger = blocks[index].drop_front(markedCount);
      if (larger.empty())
        continue;
      if (smaller.size() > larger.size())
        std::swap(smaller, larger);
      for (unsigned node : smaller)
        blockIndices[node] = blocks.size();
      blocks[index] = larger;
      blocks.push_back(smaller);
    }
  }

private:
  std::vector<unsigned> nodes;
  std::vector<unsigned> positions; ///< The index of each node in `nodes`.
  std::vector<unsigned> blockIndices;
  std::vector<llvm::MutableArrayRef<unsigned>> blocks;
};

} // namespace

MinimalGraph minimizeGraph(const TypeGraph &graph) {
  struct IncomingEdge {
    unsigned sourceNode;
    size_t edgeIndex;
  };
  std::vector<std::vector<IncomingEdge>> incomingEdges(graph.size());
  std::map<std::vector<const Type *>, std::vector<unsigned>> nodesByTypes;
  for (unsigned node : llvm::seq<unsigned>(graph.size())) {
    std::vector<const Type *> types;
    for (const TypeEdge &edge : graph[node]) {
      if (!edge.type)
        incomingEdges[edge.nodeIndex].push_back({node, types.size()});
      types.push_back(edge.type);
    }
    nodesByTypes[types].push_back(node);
  }

  Partition partition(graph.size());
  for (const auto &[types, nodes] : nodesByTypes)
    partition.splitBlocks(nodes);
  for (size_t splitter = 0; splitter < partition.getBlockCount(); ++splitter) {
    std::map<size_t, std::vector<unsigned>> predecessorsByEdgeIndex;
    for (unsigned node : partition.getBlock(splitter))
      for (auto [sourceNode, edgeIndex] : incomingEdges[node])
        predecessorsByEdgeIndex[edgeIndex].push_back(sourceNode);
    for (const auto &[edgeIndex, predecessors] : predecessorsByEdgeIndex)
      partition.splitBlocks(predecessors);
  }

  MinimalGraph result{{}, partition.getBlockIndices()};
  for (size_t index = 0; index < partition.getBlockCount(); ++index)
    for (TypeEdge &edge : result.graph.emplace_back(graph[partition.getBlock(index).front()]))
      if (!edge.type)
        edge.nodeIndex = result.nodeIndices[edge.nodeIndex];
  return result;
}

} // namespace dtiger

// Chaitin's graph colouring with Briggs's optimistic spilling.
//
// Simplify removes the nodes from the graph one at a time. A node whose degree is less than its
// number of allowed colours is trivially colourable. When there is no such node, the one with the
// lowest spill weight per edge is removed optimistically, since its neighbours may share colours.
// Select reinserts the nodes in reverse order and assigns each the free colour that eliminates the
// most frequent copies. Only a node without a free colour is spilled.
#include "dtiger/codegen/Coloring.h"

#include <algorithm>
#include <queue>
#include <ranges>

namespace dtiger::regalloc {
namespace {

using StepKind = ColoringStep::Kind;

void recordStep(std::vector<ColoringStep> *steps, const ColoringStep &step) {
  if (steps)
    steps->push_back(step);
}

class Simplifier {
public:
  Simplifier(const InterferenceGraph &graph, std::vector<ColoringStep> *steps)
      : nodes(graph.nodes), steps(steps), degrees(nodes.size()), isRemoved(nodes.size()) {}

  /// Returns the nodes in the order of their removal.
  std::vector<NodeId> simplifyGraph() {
    for (NodeId id = 0; id < nodes.size(); ++id)
      if (nodes[id].isPreSpilled)
        recordStep(steps, {StepKind::PreSpill, id});
    for (NodeId id = 0; id < nodes.size(); ++id) {
      isRemoved[id] = nodes[id].isPreSpilled;
      degrees[id] = std::ranges::count_if(
          nodes[id].neighbors, [&](NodeId neighbor) { return !nodes[neighbor].isPreSpilled; });
      if (!removeNodeIfTriviallyColorable(id) && !isRemoved[id])
        spillCandidates.emplace(getSpillCost(id), id);
    }
    for (size_t index = 0; index < removalOrder.size() || removeSpillCandidate(); ++index) {
      for (const NodeId neighbor : nodes[removalOrder[index]].neighbors) {
        --degrees[neighbor];
        removeNodeIfTriviallyColorable(neighbor);
      }
    }
    return std::move(removalOrder);
  }

private:
  float getSpillCost(NodeId id) const { return nodes[id].spillWeight / (degrees[id] + 1); }

  bool removeNode(NodeId id, StepKind kind) {
    if (isRemoved[id])
      return false;
    isRemoved[id] = true;
    removalOrder.push_back(id);
    recordStep(steps, {kind, id});
    return true;
  }

  bool removeNodeIfTriviallyColorable(NodeId id) {
    return degrees[id] < nodes[id].allowedColors.size() && removeNode(id, StepKind::Simplify);
  }

  /// Spill costs only increase, so a stale entry of `spillCandidates` is updated when it is popped.
  bool removeSpillCandidate() {
    while (!spillCandidates.empty()) {
      const auto [queuedCost, id] = spillCandidates.top();
      spillCandidates.pop();
      if (!isRemoved[id] && queuedCost < getSpillCost(id))
        spillCandidates.emplace(getSpillCost(id), id);
      else if (removeNode(id, StepKind::PotentialSpill))
        return true;
    }
    return false;
  }

  using SpillCandidate = std::pair<float, NodeId>;
  const std::vector<Node> &nodes;
  std::vector<ColoringStep> *steps;
  std::vector<size_t> degrees;
  std::vector<bool> isRemoved;
  std::vector<NodeId> removalOrder;
  std::priority_queue<SpillCandidate, std::vector<SpillCandidate>, std::greater<>> spillCandidates;
};

class Selector {
public:
  Selector(const InterferenceGraph &graph, std::vector<ColoringStep> *steps)
      : nodes(graph.nodes), registerUnits(graph.registerUnits), steps(steps), colors(nodes.size()) {
  }

  Coloring selectColors(const std::vector<NodeId> &removalOrder) {
    for (const NodeId id : std::views::reverse(removalOrder)) {
      colors[id] = findBestFreeColor(nodes[id]);
      if (!colors[id] && nodes[id].spillWeight == unspillableWeight)
        colors[id] = evictNeighbors(nodes[id]);
      recordStep(steps, {colors[id] ? StepKind::Select : StepKind::Spill, id, colors[id]});
    }
    return std::move(colors);
  }

private:
  bool areOverlapping(Color first, Color second) const {
    return (registerUnits[first] & registerUnits[second]).any();
  }

  bool occupiesColor(NodeId id, Color color) const {
    const std::optional<Color> assignedColor = colors[id];
    return assignedColor && areOverlapping(*assignedColor, color);
  }

  /// Returns the colours that `node` should prefer (positive weight) or avoid (negative weight).
  /// An uncoloured node may not get its preferred colour, so its hints are discounted.
  std::vector<Move<Color>> collectHints(const Node &node) const {
    constexpr float uncoloredDiscount = 0.25;
    std::vector<Move<Color>> hints = node.precoloredMoves;
    for (const auto [moveRelatedNode, frequency] : node.moves) {
      if (const std::optional<Color> color = colors[moveRelatedNode])
        hints.push_back({*color, frequency});
      else if (const auto &preferences = nodes[moveRelatedNode].precoloredMoves;
               !preferences.empty())
        hints.push_back({preferences[0].otherOperand,
                         uncoloredDiscount * std::min(frequency, preferences[0].frequency)});
    }
    for (const NodeId neighbor : node.neighbors)
      if (const auto &preferences = nodes[neighbor].precoloredMoves;
          !colors[neighbor] && !preferences.empty())
        hints.push_back(
            {preferences[0].otherOperand, -uncoloredDiscount * preferences[0].frequency});
    return hints;
  }

  std::optional<Color> findBestFreeColor(const Node &node) const {
    RegisterUnitSet usedUnits;
    for (const NodeId neighbor : node.neighbors)
      if (const std::optional<Color> color = colors[neighbor])
        usedUnits |= registerUnits[*color];
    const std::vector<Move<Color>> hints = collectHints(node);
    std::optional<Color> bestColor;
    float bestHintWeight = 0;
    for (const Color color : node.allowedColors) {
      if ((registerUnits[color] & usedUnits).any())
        continue;
      float hintWeight = 0;
      for (const auto [hintedColor, weight] : hints)
        hintWeight += areOverlapping(hintedColor, color) ? weight : 0;
      if (!bestColor || hintWeight > bestHintWeight) {
        bestColor = color;
        bestHintWeight = hintWeight;
      }
    }
    return bestColor;
  }

  /// Frees a colour for `node` by uncolouring the neighbours with the lowest total spill weight.
  /// Simplify cannot guarantee a colour, because one neighbour may overlap two, as `eax` overlaps
  /// `al` and `ah`.
  std::optional<Color> evictNeighbors(const Node &node) {
    std::optional<Color> bestColor;
    float minEvictionCost = unspillableWeight;
    for (const Color color : node.allowedColors) {
      float evictionCost = 0;
      for (const NodeId neighbor : node.neighbors)
        evictionCost += occupiesColor(neighbor, color) ? nodes[neighbor].spillWeight : 0;
      if (evictionCost < minEvictionCost) {
        bestColor = color;
        minEvictionCost = evictionCost;
      }
    }
    for (const NodeId neighbor : node.neighbors) {
      if (bestColor && occupiesColor(neighbor, *bestColor)) {
        colors[neighbor].reset();
        recordStep(steps, {StepKind::Evict, neighbor});
      }
    }
    return bestColor;
  }

  const std::vector<Node> &nodes;
  const std::vector<RegisterUnitSet> &registerUnits;
  std::vector<ColoringStep> *steps;
  Coloring colors;
};

} // namespace

Coloring colorGraph(const InterferenceGraph &graph, std::vector<ColoringStep> *steps) {
  return Selector(graph, steps).selectColors(Simplifier(graph, steps).simplifyGraph());
}

} // namespace dtiger::regalloc

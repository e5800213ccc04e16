// Properties of the interference graph and of its colouring, on seeded random live ranges and a
// register file with x86-style subregisters.
#include "dtiger/codegen/Coloring.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <random>

using namespace dtiger::regalloc;

namespace {

constexpr size_t unlimitedPressure = SIZE_MAX;
/// Lower colours are full registers; the others are their subregisters, two for each.
constexpr Color fullRegisterCount = 4;

InterferenceGraph createEmptyGraph() {
  InterferenceGraph graph;
  for (Color color = 0; color < fullRegisterCount; ++color)
    graph.registerUnits.emplace_back(3U << 2 * color);
  for (Color subregister = 0; subregister < 2 * fullRegisterCount; ++subregister)
    graph.registerUnits.emplace_back(1U << subregister);
  return graph;
}

Node &addNode(InterferenceGraph &graph, std::vector<Segment> liveRange, float spillWeight = 1,
              std::vector<Color> allowedColors = {0, 1, 2, 3}) {
  Node &node = graph.nodes.emplace_back();
  node.liveRange = std::move(liveRange);
  node.spillWeight = spillWeight;
  node.allowedColors = std::move(allowedColors);
  return node;
}

InterferenceGraph createRandomGraph(unsigned seed) {
  std::mt19937 generator(seed);
  InterferenceGraph graph = createEmptyGraph();
  const size_t nodeCount = 1 + generator() % 40;
  while (graph.nodes.size() < nodeCount) {
    Node &node =
        addNode(graph, {}, generator() % 8 == 0 ? unspillableWeight : generator() % 100, {});
    for (uint32_t slotIndex = generator() % 100; slotIndex < 100;
         slotIndex += 1 + generator() % 150) {
      const uint32_t begin = std::exchange(slotIndex, slotIndex + 1 + generator() % 20);
      node.liveRange.push_back({begin, slotIndex});
    }
    const bool isSubregister = generator() % 3 == 0;
    for (int color = isSubregister ? fullRegisterCount : 0;
         color < (isSubregister ? 3 * fullRegisterCount : fullRegisterCount); ++color)
      if (generator() % 4 != 0)
        node.allowedColors.push_back(color);
    node.moves.push_back({static_cast<NodeId>(generator() % nodeCount), 1});
    node.precoloredMoves.push_back({static_cast<Color>(generator() % fullRegisterCount), 1});
  }
  return graph;
}

bool haveOverlappingLiveRanges(const Node &first, const Node &second) {
  for (const Segment firstSegment : first.liveRange)
    for (const Segment secondSegment : second.liveRange)
      if (firstSegment.begin < secondSegment.end && secondSegment.begin < firstSegment.end)
        return true;
  return false;
}

bool areOverlappingColors(const InterferenceGraph &graph, std::optional<Color> first,
                          std::optional<Color> second) {
  return first && second && (graph.registerUnits[*first] & graph.registerUnits[*second]).any();
}

/// Returns whether `color` overlaps the colour of a node that is live at the same time as `id` and
/// has a spill weight of at least `minSpillWeight`.
bool isColorOccupied(const InterferenceGraph &graph, const Coloring &colors, NodeId id, Color color,
                     float minSpillWeight = 0) {
  for (NodeId other = 0; other < graph.nodes.size(); ++other)
    if (other != id && haveOverlappingLiveRanges(graph.nodes[id], graph.nodes[other]) &&
        graph.nodes[other].spillWeight >= minSpillWeight &&
        areOverlappingColors(graph, color, colors[other]))
      return true;
  return false;
}

Coloring computeColoring(InterferenceGraph &graph, size_t maxRegisterPressure = unlimitedPressure) {
  graph.findInterferences(maxRegisterPressure);
  return colorGraph(graph);
}

} // namespace

TEST_CASE("nodes with overlapping live ranges never share a register unit") {
  const size_t maxRegisterPressure = GENERATE(size_t{4}, unlimitedPressure);
  for (unsigned seed = 0; seed < 500; ++seed) {
    CAPTURE(seed, maxRegisterPressure);
    InterferenceGraph graph = createRandomGraph(seed);
    const Coloring colors = computeColoring(graph, maxRegisterPressure);
    for (NodeId id = 0; id < colors.size(); ++id) {
      const Node &node = graph.nodes[id];
      if (const std::optional<Color> color = colors[id]) {
        REQUIRE(std::ranges::count(node.allowedColors, *color) == 1);
        REQUIRE_FALSE(isColorOccupied(graph, colors, id, *color));
      } else if (node.spillWeight == unspillableWeight) {
        for (const Color allowedColor : node.allowedColors)
          REQUIRE(isColorOccupied(graph, colors, id, allowedColor, unspillableWeight));
      }
    }
  }
}

TEST_CASE("two nodes are adjacent if and only if their live ranges and allowed colours overlap") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    InterferenceGraph graph = createRandomGraph(seed);
    graph.findInterferences(unlimitedPressure);
    for (const Node &node : graph.nodes) {
      std::vector<NodeId> expectedNeighbors;
      for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node &other = graph.nodes[id];
        bool sharesRegisterUnit = false;
        for (const Color color : node.allowedColors)
          for (const Color otherColor : other.allowedColors)
            sharesRegisterUnit |= areOverlappingColors(graph, color, otherColor);
        if (&other != &node && sharesRegisterUnit && haveOverlappingLiveRanges(node, other))
          expectedNeighbors.push_back(id);
      }
      REQUIRE(node.neighbors == expectedNeighbors);
    }
  }
}

TEST_CASE(
    "straight-line code has no spills if its register pressure is at most the register count") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    std::mt19937 generator(seed);
    InterferenceGraph graph = createEmptyGraph();
    for (Color registerIndex = 0; registerIndex < fullRegisterCount; ++registerIndex) {
      for (uint32_t slotIndex = 0; slotIndex < 100;) {
        const uint32_t begin = std::exchange(slotIndex, slotIndex + 1 + generator() % 30);
        addNode(graph, {{begin, slotIndex}}, generator() % 100);
      }
    }
    std::ranges::shuffle(graph.nodes, generator);
    REQUIRE(std::ranges::count(computeColoring(graph), std::optional<Color>()) == 0);
  }
}

TEST_CASE("optimistic colouring colours a 4-cycle with two colours") {
  InterferenceGraph graph = createEmptyGraph();
  for (uint32_t slotIndex = 0; slotIndex < 3; ++slotIndex)
    addNode(graph, {{slotIndex, slotIndex + 2}}, 1, {0, 1});
  addNode(graph, {{0, 1}, {3, 4}}, 1, {0, 1});
  CHECK(std::ranges::count(computeColoring(graph), std::optional<Color>()) == 0);
  CHECK(graph.nodes[0].neighbors == std::vector<NodeId>{1, 3});
}

TEST_CASE("the node with the lowest spill weight is spilled") {
  const NodeId lowestWeightNode = GENERATE(range(0U, 5U));
  InterferenceGraph graph = createEmptyGraph();
  for (NodeId id = 0; id < 5; ++id)
    addNode(graph, {{0, 1}}, id == lowestWeightNode ? 1 : 10);
  const Coloring colors = computeColoring(graph);
  for (NodeId id = 0; id < 5; ++id)
    CHECK(colors[id].has_value() == (id != lowestWeightNode));
}

TEST_CASE("both operands of a move get the colour of the most frequent precoloured move") {
  InterferenceGraph graph = createEmptyGraph();
  addNode(graph, {{0, 1}}).moves = {{1, 1}};
  addNode(graph, {{1, 2}}).moves = {{0, 1}};
  graph.nodes[GENERATE(0, 1)].precoloredMoves = {{2, 8}, {3, 1}};
  CHECK(computeColoring(graph) == Coloring{2, 2});
}

TEST_CASE("the edge count is linear in the node count above maxRegisterPressure") {
  constexpr uint32_t nodeCount = 2000;
  constexpr size_t maxRegisterPressure = 10;
  InterferenceGraph graph = createEmptyGraph();
  for (uint32_t id = 0; id < nodeCount; ++id)
    addNode(graph, {{id, nodeCount + id}});
  CHECK(std::ranges::count(computeColoring(graph, maxRegisterPressure), std::optional<Color>()) ==
        nodeCount - fullRegisterCount);
  size_t degreeSum = 0;
  for (const Node &node : graph.nodes)
    degreeSum += node.neighbors.size();
  CHECK(degreeSum <= 2 * maxRegisterPressure * nodeCount);
}

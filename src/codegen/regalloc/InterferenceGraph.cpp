// A linear sweep over the live segments in order of `begin`. Each segment interferes with the
// active segments: those that have begun and not yet ended.
#include "dtiger/codegen/InterferenceGraph.h"

#include <algorithm>

namespace dtiger::regalloc {

void InterferenceGraph::findInterferences(size_t maxRegisterPressure) {
  struct LiveSegment : Segment {
    NodeId node;
  };
  std::vector<LiveSegment> segments;
  std::vector<RegisterUnitSet> allowedUnits(nodes.size());
  std::vector<float> normalizedWeights(nodes.size());
  for (NodeId id = 0; id < nodes.size(); ++id) {
    for (const Color color : nodes[id].allowedColors)
      allowedUnits[id] |= registerUnits[color];
    float liveRangeLength = 1;
    for (const Segment segment : nodes[id].liveRange) {
      segments.push_back({segment, id});
      liveRangeLength += segment.end - segment.begin;
    }
    normalizedWeights[id] = nodes[id].spillWeight / liveRangeLength;
  }
  std::ranges::sort(segments, {}, &LiveSegment::begin);

  std::vector<LiveSegment> activeSegments;
  for (const LiveSegment &current : segments) {
    if (nodes[current.node].isPreSpilled)
      continue;
    std::erase_if(activeSegments,
                  [&](const LiveSegment &segment) { return segment.end <= current.begin; });
    for (const LiveSegment &active : activeSegments) {
      if ((allowedUnits[active.node] & allowedUnits[current.node]).any()) {
        nodes[active.node].neighbors.push_back(current.node);
        nodes[current.node].neighbors.push_back(active.node);
      }
    }
    activeSegments.push_back(current);
    if (activeSegments.size() <= maxRegisterPressure)
      continue;
    const auto lowestWeightSegment =
        std::ranges::min_element(activeSegments, {}, [&](const LiveSegment &segment) {
          return normalizedWeights[segment.node];
        });
    if (Node &node = nodes[lowestWeightSegment->node]; node.spillWeight != unspillableWeight) {
      node.isPreSpilled = true;
      activeSegments.erase(lowestWeightSegment);
    }
  }

  for (Node &node : nodes) {
    std::ranges::sort(node.neighbors);
    node.neighbors.erase(std::ranges::unique(node.neighbors).begin(), node.neighbors.end());
  }
}

} // namespace dtiger::regalloc

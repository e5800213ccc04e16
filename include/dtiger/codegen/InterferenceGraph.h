// The input of graph colouring, independent of LLVM: a node for each virtual register, and an edge
// between two nodes whose live ranges overlap and whose allowed colours share a register unit.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace dtiger::regalloc {

using NodeId = uint32_t;
/// A physical register.
using Color = uint16_t;
/// A register unit is the smallest part of a register. The colours `eax` and `al` share one. MIPS
/// has the most units, 321.
using RegisterUnitSet = std::bitset<384>;

constexpr float unspillableWeight = std::numeric_limits<float>::infinity();

/// The half-open interval [`begin`, `end`) of slot indices.
struct Segment {
  uint32_t begin;
  uint32_t end;
};

/// A copy to or from a node or a colour. It is eliminated if both operands get the same register.
template <typename Operand> struct Move {
  Operand otherOperand;
  float frequency;
};

struct Node {
  /// The colours of the register class that no call or instruction clobbers during `liveRange`, in
  /// allocation order.
  std::vector<Color> allowedColors;
  std::vector<Segment> liveRange;
  float spillWeight = 0;
  std::vector<Move<NodeId>> moves;
  std::vector<Move<Color>> precoloredMoves;

  std::vector<NodeId> neighbors; ///< Sorted. Set by `findInterferences`.
  bool isPreSpilled = false;     ///< Spilled without colouring. Set by `findInterferences`.
};

struct InterferenceGraph {
  /// Adds the edges in one sweep over the live ranges. Where more than `maxRegisterPressure` nodes
  /// are live, those with the lowest spill weight per slot are pre-spilled and get no more edges,
  /// so that the edge count cannot grow quadratically.
  void findInterferences(size_t maxRegisterPressure);

  std::vector<RegisterUnitSet> registerUnits; ///< Indexed by `Color`.
  std::vector<Node> nodes;
};

} // namespace dtiger::regalloc

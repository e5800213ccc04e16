// Observes each iteration of the allocator before its spill code is inserted, and copies what it
// needs, because the machine function is freed after code generation.
#include "AllocationTrace.h"

#include "MachineInstrFormatter.h"
#include "ValueNames.h"

#include "dtiger/codegen/RegisterAllocator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <mutex>
#include <set>

using namespace llvm;

namespace dtiger {
namespace {

using namespace regalloc;
using StepKind = ColoringStep::Kind;

std::string formatCount(size_t count, StringRef noun) {
  return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

class IterationTracer {
public:
  IterationTracer(const AllocationIteration &iteration, ValueNames &names)
      : iteration(iteration), nodes(iteration.graph.nodes), names(names),
        formatter(iteration.function, [this](Register reg) { return getName(reg); }),
        valueIndices(nodes.size()) {}

  TracedIteration traceIteration() {
    findRows();
    addValues();
    addRows();
    addSteps();
    return std::move(result);
  }

private:
  std::string getName(Register reg) {
    return foldedRegisters.contains(reg) ? names.getShortName(reg) : names.getName(reg).text;
  }

  void findRows() {
    SlotIndexes &indexes = *iteration.intervals.getSlotIndexes();
    const auto addRow = [&](SlotIndex index, const MachineInstr *instruction) {
      rowSlots.push_back(indexes.getZeroIndex().distance(index));
      rowInstructions.push_back(instruction);
    };
    const TargetInstrInfo &instructionInfo = *iteration.function.getSubtarget().getInstrInfo();
    for (const MachineBasicBlock &block : iteration.function) {
      addRow(indexes.getMBBStartIdx(&block), nullptr);
      for (const MachineInstr &instruction : block)
        if (!instruction.isDebugInstr() && !instructionInfo.isFrameInstr(instruction))
          addRow(indexes.getInstructionIndex(instruction), &instruction);
    }
  }

  void addRows() {
    auto nextBlock = iteration.function.begin();
    for (const MachineInstr *instruction : rowInstructions)
      result.rows.push_back(instruction
                                ? TracedRow{formatter.formatInstruction(*instruction),
                                            instruction->getDebugLoc(), false}
                                : TracedRow{formatter.formatLabel(*nextBlock++), nullptr, true});
  }

  /// Converts the slot indices of `node`'s live range to half rows, and merges adjacent segments.
  std::vector<Segment> convertLiveRange(const Node &node) const {
    const auto convertSlot = [&](uint32_t slot) -> uint32_t {
      const size_t row = upper_bound(rowSlots, slot) - rowSlots.begin() - 1;
      return 2 * row + (rowInstructions[row] ? 1 : 0);
    };
    std::vector<Segment> segments;
    for (const Segment segment : node.liveRange) {
      if (segments.empty() || segments.back().end != convertSlot(segment.begin))
        segments.push_back({convertSlot(segment.begin), 0});
      segments.back().end = convertSlot(segment.end);
    }
    return segments;
  }

  /// Returns whether at most a few instructions in `liveRange` do not refer to `reg`.
  bool isUsedImmediately(Register reg, ArrayRef<Segment> liveRange) const {
    constexpr unsigned maxUnrelatedRowCount = 3;
    unsigned unrelatedRowCount = 0;
    for (const Segment segment : liveRange) {
      for (uint32_t row = segment.begin / 2; 2 * row < segment.end; ++row) {
        const MachineInstr *instruction = rowInstructions[row];
        const bool refersToRegister =
            instruction && any_of(instruction->operands(), [&](const MachineOperand &operand) {
              return operand.isReg() && operand.getReg() == reg;
            });
        if (!refersToRegister && ++unrelatedRowCount > maxUnrelatedRowCount)
          return false;
      }
    }
    return true;
  }

  void addValues() {
    std::vector<bool> isSpillCandidate(nodes.size());
    for (const ColoringStep &step : iteration.steps)
      if (step.kind != StepKind::Simplify && step.kind != StepKind::Select)
        isSpillCandidate[step.node] = true;
    for (const auto [id, reg] : enumerate(iteration.registers)) {
      std::vector<Segment> liveRange = convertLiveRange(nodes[id]);
      if (!names.isVariable(reg) && !isSpillCandidate[id] && isUsedImmediately(reg, liveRange)) {
        foldedRegisters.insert(reg);
        continue;
      }
      const ValueName &name = names.getName(reg);
      valueIndices[id] = result.values.size();
      result.values.push_back({reg.virtRegIndex(),
                               name.text,
                               name.location,
                               std::move(liveRange),
                               {},
                               {},
                               {},
                               traceRegister(iteration.colors[id])});
    }
    result.foldedValueCount = foldedRegisters.size();
    for (const auto [node, index] : zip_equal(nodes, valueIndices))
      if (index)
        addEdges(node, result.values[*index]);
  }

  void addEdges(const Node &node, TracedValue &value) const {
    for (const NodeId neighbor : node.neighbors)
      if (const std::optional<unsigned> index = valueIndices[neighbor])
        value.neighbors.push_back(*index);
    std::set<unsigned> moves;
    for (const Move<NodeId> &move : node.moves)
      if (const std::optional<unsigned> index = valueIndices[move.otherOperand])
        moves.insert(*index);
    value.moves.assign(moves.begin(), moves.end());
    for (const Move<Color> &move : node.precoloredMoves)
      value.precoloredMoves.push_back(traceRegister(move.otherOperand));
  }

  TracedRegister traceRegister(Color color) const {
    return {formatter.formatRegister(color),
            iteration.function.getSubtarget().getRegisterInfo()->getEncodingValue(color)};
  }

  std::optional<TracedRegister> traceRegister(std::optional<Color> color) const {
    return color.transform([&](Color assignedColor) { return traceRegister(assignedColor); });
  }

  /// Replays the steps, to find each node's neighbours at the time of its step.
  void addSteps() {
    std::vector<bool> isInGraph(nodes.size(), true);
    for (const ColoringStep &step : iteration.steps) {
      isInGraph[step.node] = step.kind == StepKind::Select;
      const std::optional<unsigned> index = valueIndices[step.node];
      if (!index)
        continue;
      size_t degree = 0;
      size_t foldedCount = 0;
      for (const NodeId neighbor : nodes[step.node].neighbors) {
        degree += isInGraph[neighbor];
        foldedCount += isInGraph[neighbor] && !valueIndices[neighbor];
      }
      std::string neighbors = formatCount(degree, "neighbour");
      if (foldedCount > 0)
        neighbors += formatv(" ({0} folded)", foldedCount);
      result.steps.push_back(
          {step.kind, *index, traceRegister(step.color), describeStep(step, neighbors)});
    }
  }

  std::string describeStep(const ColoringStep &step, StringRef neighbors) const {
    const Node &node = nodes[step.node];
    const std::string &name = names.getName(iteration.registers[step.node]).text;
    const std::string registers = formatCount(node.allowedColors.size(), "register");
    switch (step.kind) {
    case StepKind::PreSpill:
      return formatv("spill {0} while building the graph: too many values are live", name);
    case StepKind::Simplify: return formatv("simplify {0}: {1} < {2}", name, neighbors, registers);
    case StepKind::PotentialSpill:
      return formatv("potential spill {0}: {1} >= {2}, lowest cost per edge", name, neighbors,
                     registers);
    case StepKind::Select:
      return formatv("select {0} for {1}", formatter.formatRegister(step.color.value_or(0)), name);
    case StepKind::Evict:
      return formatv("spill {0}: a value that cannot be spilled needs its register", name);
    case StepKind::Spill:
      return formatv("spill {0}: no register is free, with {1} and {2}", name, registers,
                     neighbors);
    }
    std::unreachable();
  }

  const AllocationIteration &iteration;
  const std::vector<Node> &nodes;
  ValueNames &names;
  const MachineInstrFormatter formatter;
  TracedIteration result;
  DenseSet<Register> foldedRegisters;
  std::vector<uint32_t> rowSlots;
  std::vector<const MachineInstr *> rowInstructions; ///< Null for a label.
  std::vector<std::optional<unsigned>> valueIndices; ///< By `NodeId`; absent if folded.
};

class AllocationTracer final : public AllocationObserver {
public:
  AllocationTracer(ArrayRef<const Function *> functions, const SourceManager &sources)
      : selectedFunctions(from_range, functions), sources(sources) {}

  void observeIteration(const AllocationIteration &iteration) override {
    const Function *function = &iteration.function.getFunction();
    if (!selectedFunctions.contains(function))
      return;
    if (traces.empty() || traces.back().function != function) {
      traces.push_back({function, {}});
      names = std::make_unique<ValueNames>(iteration.function, iteration.virtRegMap, sources);
    }
    traces.back().iterations.push_back(IterationTracer(iteration, *names).traceIteration());
  }

  std::vector<AllocationTrace> traces;

private:
  const DenseSet<const Function *> selectedFunctions;
  const SourceManager &sources;
  std::unique_ptr<ValueNames> names; ///< Of the current function.
};

} // namespace

std::string AllocationTrace::formatSummary() const {
  size_t spillCount = 0;
  for (const TracedIteration &iteration : iterations)
    spillCount += count_if(iteration.values,
                           [](const TracedValue &value) { return !value.assignedRegister; });
  return formatv("{0} spilled in {1}", spillCount, formatCount(iterations.size(), "iteration"));
}

std::vector<AllocationTrace> traceAllocation(Module &module, ArrayRef<const Function *> functions,
                                             const Target &target, const SourceManager &sources) {
  // Instruction-referencing debug values do not name the virtual register of a variable. On RISC-V,
  // LiveDebugVariables would remove the debug values before the allocator runs.
  static std::once_flag onceFlag;
  std::call_once(onceFlag, [] {
    cantFail(parseLLVMOptions(
        {"-experimental-debug-variable-locations=false", "-live-debug-variables=false"}));
  });
  AllocationTracer tracer(functions, sources);
  setObserver(&tracer);
  target.emitCode(module, CodeFormat::Object);
  setObserver(nullptr);
  return std::move(tracer.traces);
}

} // namespace dtiger

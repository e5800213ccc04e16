// Enumerates the active Tiger calls with the program's `BacktraceTable`.
#pragma once

#include "runtime/abi/BacktraceTable.h"
#include "runtime/abi/RuntimeError.h"
#include "runtime/platform/FaultContext.h"
#include "runtime/platform/Stack.h"

#include <array>
#include <optional>
#include <span>

namespace dtiger::runtime {

class StackWalker {
public:
  using Table = BacktraceTable;

  /// The frame of a machine function that is suspended in a call.
  struct Frame {
    uintptr_t returnAddress;
    uintptr_t stackPointer;        ///< The value that it has when the callee has returned.
    bool isCalleeOutlined = false; ///< Whether the callee is an outlined region.
  };

  struct Position {
    const char *function;
    SourceLocation location;
  };

  StackWalker(const Table &firstTable, const Stack &programStack);

  /// Returns the innermost frame of Tiger code. `fault` is null unless the stack has overflowed.
  std::optional<Frame> findInnermostFrame(const FaultContext *fault);

  /// Calls `visit` with the index of the position of each active call, inlined or not, from `frame`
  /// outwards.
  template <typename Visitor> void forEachCall(Frame frame, Visitor visit) {
    for (const UnwindRule *rule = findRule(frame.returnAddress); rule;
         rule = unwindFrame(frame, *rule)) {
      const Partition &partition = *rule->partition;
      Table::Location location = rule->location;
      if (!frame.isCalleeOutlined)
        visit(partition.firstPositionIndex + location.positionIndex);
      while (location.inlinedAt != Table::none) {
        location = partition.inlinedCalls[location.inlinedAt];
        visit(partition.firstPositionIndex + location.positionIndex);
      }
    }
  }

  SourceLocation findCallLocation(uintptr_t returnAddress) const {
    const UnwindRule rule = computeRule(returnAddress);
    return getPosition(rule.partition->firstPositionIndex + rule.location.positionIndex).location;
  }

  uint32_t getPositionCount() const { return positionCount; }
  /// Positions of different partitions may be equal.
  Position getPosition(uint32_t index) const;

private:
  /// The arrays of one table.
  struct Partition {
    uintptr_t codeStart;
    uint32_t codeSize;
    uint32_t firstPositionIndex; ///< The number of positions in the earlier partitions.
    std::span<const uint32_t> functionOffsets;
    std::span<const uint32_t> returnOffsets;
    std::span<const Table::Function> functions;
    std::span<const Table::CallSite> callSites;
    std::span<const Table::Location> inlinedCalls;
    std::span<const Table::Position> positions;
    std::span<const Table::Scope> scopes;
    const char *strings;
  };

  /// What the table says of one return address.
  struct UnwindRule {
    uintptr_t returnAddress;
    Table::Location location;
    uint32_t baseOffset; ///< From `Frame::stackPointer` to the base of the frame.
    const Table::Function *function;
    const Partition *partition;
  };

  /// Returns null if `returnAddress` is not that of a call site. The next call invalidates the
  /// result.
  const UnwindRule *findRule(uintptr_t returnAddress) {
    UnwindRule &rule = ruleCache[returnAddress % ruleCache.size()];
    if (rule.returnAddress != returnAddress)
      rule = computeRule(returnAddress);
    return rule.function ? &rule : nullptr;
  }

  /// Replaces `frame`, which `rule` describes, with its caller's. Returns the rule for that, or
  /// null if the caller is unknown or not Tiger code.
  const UnwindRule *unwindFrame(Frame &frame, const UnwindRule &rule) {
    const Table::Function &function = *rule.function;
    if (function.frameSize == Table::none)
      return nullptr;
    const uintptr_t base = frame.stackPointer + rule.baseOffset;
    frame = getCallerFrame(function, base, loadStackWord(base - function.returnAddressOffset));
    return findRule(frame.returnAddress);
  }

  static Frame getCallerFrame(const Table::Function &function, uintptr_t base,
                              uintptr_t returnAddress) {
    return {returnAddress, base + function.poppedSize,
            function.kind == Table::FunctionKind::Outlined};
  }

  /// Returns 0 if `address` is outside the accessible part of the stack.
  uintptr_t loadStackWord(uintptr_t address) const {
    const uintptr_t depth = reinterpret_cast<uintptr_t>(stack.getBase()) - address;
    return depth >= sizeof(uintptr_t) && depth <= stack.size()
               ? *reinterpret_cast<const uintptr_t *>(stack.getBase() - depth)
               : 0;
  }

  UnwindRule computeRule(uintptr_t returnAddress) const;
  void addPartition(const Table &table);
  /// These return what contains the code at `address`, or null.
  const Partition *findPartition(uintptr_t address) const;
  const Table::Function *findFunction(uintptr_t address) const;
  std::optional<Frame> unwindNativeFrames();
  std::optional<Frame> findCallerAtFault(const Table::Function &function,
                                         const FaultContext &fault);
  bool isConsistent(Frame frame);

  const Stack &stack;
  std::array<Partition, Table::maxCount> partitions{};
  size_t partitionCount = 0;
  uint32_t positionCount = 0;
  std::array<UnwindRule, 127> ruleCache{};
};

} // namespace dtiger::runtime

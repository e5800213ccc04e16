// The frames of the runtime and of C code are unwound by libgcc's DWARF unwinder, which is linked
// statically. From the first frame of Tiger code on, the table suffices: each frame has a constant
// size. That is much faster than DWARF, which matters for the hundred million frames of a stack
// overflow, and cheaper to compile.
//
// An overflow can interrupt a prologue, which the table does not describe. The base of that frame
// is found by testing the possible addresses for a consistent chain of callers.
#include "runtime/errors/StackWalker.h"

#include <algorithm>
#include <unwind.h>

namespace dtiger::runtime {
namespace {

/// Bounds the time for a recursion in C code, which then has no backtrace.
constexpr unsigned maxNativeFrameCount = 100'000;
/// A chain of this many frames is consistent even if it has not reached the entry point.
constexpr unsigned maxVerifiedFrameCount = 1000;

/// Sets `array` to the `count` elements at `cursor`, and advances `cursor` past them.
template <typename T> void readArray(const char *&cursor, std::span<T> &array, uint32_t count) {
  array = {reinterpret_cast<T *>(cursor), count};
  cursor += array.size_bytes();
}

} // namespace

StackWalker::StackWalker(const Table &firstTable, const Stack &programStack) : stack(programStack) {
  const Table *table = &firstTable;
  addPartition(*table);
  while (table->nextOffset != 0) {
    table =
        reinterpret_cast<const Table *>(reinterpret_cast<const char *>(table) + table->nextOffset);
    addPartition(*table);
  }
}

void StackWalker::addPartition(const Table &table) {
  Partition &partition = partitions[partitionCount++];
  partition.codeStart = reinterpret_cast<uintptr_t>(&table) + table.codeOffset;
  partition.codeSize = table.codeSize;
  partition.firstPositionIndex = positionCount;
  positionCount += table.positionCount;
  const char *cursor = reinterpret_cast<const char *>(&table + 1);
  readArray(cursor, partition.functionOffsets, table.functionCount);
  readArray(cursor, partition.returnOffsets, table.callSiteCount);
  readArray(cursor, partition.functions, table.functionCount);
  readArray(cursor, partition.callSites, table.callSiteCount);
  readArray(cursor, partition.inlinedCalls, table.inlinedCallCount);
  readArray(cursor, partition.positions, table.positionCount);
  readArray(cursor, partition.scopes, table.scopeCount);
  partition.strings = cursor;
}

StackWalker::Position StackWalker::getPosition(uint32_t index) const {
  const Partition &partition = *std::ranges::find_if(partitions, [&](const Partition &candidate) {
    return index - candidate.firstPositionIndex < candidate.positions.size();
  });
  const auto [scopeIndex, line, column] = partition.positions[index - partition.firstPositionIndex];
  const Table::Scope &scope = partition.scopes[scopeIndex];
  return {partition.strings + scope.functionName,
          {partition.strings + scope.fileName, static_cast<int32_t>(line),
           static_cast<int32_t>(column)}};
}

const StackWalker::Partition *StackWalker::findPartition(uintptr_t address) const {
  for (const Partition &partition : std::span(partitions).first(partitionCount))
    if (address - partition.codeStart < partition.codeSize)
      return &partition;
  return nullptr;
}

const BacktraceTable::Function *StackWalker::findFunction(uintptr_t address) const {
  const Partition *partition = findPartition(address);
  if (!partition)
    return nullptr;
  const std::span<const uint32_t> offsets = partition->functionOffsets;
  return &partition->functions[std::ranges::upper_bound(offsets, address - partition->codeStart) -
                               offsets.begin() - 1];
}

StackWalker::UnwindRule StackWalker::computeRule(uintptr_t returnAddress) const {
  const UnwindRule noRule{returnAddress, {}, 0, nullptr, nullptr};
  // A call that does not return can be the last instruction of its function.
  const Partition *partition = findPartition(returnAddress - 1);
  if (!partition)
    return noRule;
  const std::span<const uint32_t> offsets = partition->returnOffsets;
  const uintptr_t offset = returnAddress - partition->codeStart;
  const auto match = std::ranges::lower_bound(offsets, offset);
  if (match == offsets.end() || *match != offset)
    return noRule;
  const Table::CallSite &site = partition->callSites[match - offsets.begin()];
  const Table::Function *function = findFunction(returnAddress - 1);
  return {returnAddress, site.location, function->frameSize - site.poppedSize, function, partition};
}

std::optional<StackWalker::Frame> StackWalker::findInnermostFrame(const FaultContext *fault) {
  if (const Table::Function *function = fault ? findFunction(fault->programCounter) : nullptr)
    return findCallerAtFault(*function, *fault);
  return unwindNativeFrames();
}

std::optional<StackWalker::Frame> StackWalker::unwindNativeFrames() {
  struct Search {
    StackWalker &walker;
    unsigned frameCount = 0;
    std::optional<Frame> result = std::nullopt;
  } search{*this};
  // The callback also receives the first frame that has no unwind information.
  _Unwind_Backtrace(
      [](_Unwind_Context *context, void *argument) {
        auto &[walker, frameCount, result] = *static_cast<Search *>(argument);
        if (walker.findRule(_Unwind_GetIP(context)))
          result = Frame{_Unwind_GetIP(context), _Unwind_GetCFA(context)};
        return result || ++frameCount == maxNativeFrameCount ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &search);
  return search.result;
}

bool StackWalker::isConsistent(Frame frame) {
  const UnwindRule *rule = findRule(frame.returnAddress);
  for (unsigned count = 0; rule; ++count, rule = unwindFrame(frame, *rule))
    if (rule->function->kind == Table::FunctionKind::EntryPoint || count == maxVerifiedFrameCount)
      return true;
  return false;
}

std::optional<StackWalker::Frame> StackWalker::findCallerAtFault(const Table::Function &function,
                                                                 const FaultContext &fault) {
  if (function.frameSize == Table::none)
    return std::nullopt;
  const auto tryBase = [&](uintptr_t base) -> std::optional<Frame> {
    for (const uintptr_t returnAddress :
         {fault.linkRegister, loadStackWord(base - function.returnAddressOffset)})
      if (const Frame caller = getCallerFrame(function, base, returnAddress); isConsistent(caller))
        return caller;
    return std::nullopt;
  };
  // The likeliest base is tried first, because an uninitialised slot may hold a stale return
  // address. A push precedes the allocation of such slots, and any other access follows it.
  const uintptr_t highestBase = fault.stackPointer + function.frameSize;
  std::optional<Frame> caller = fault.isPush ? std::nullopt : tryBase(highestBase);
  for (uintptr_t base = fault.stackPointer; !caller && base <= highestBase; base += sizeof base)
    caller = tryBase(base);
  return caller;
}

} // namespace dtiger::runtime

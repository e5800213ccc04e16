// Folds the calls in two ways during one walk of the stack. The exact form merges only consecutive
// calls at one position, and is used if it fits. The summary lists each position once, at its
// innermost call, with its total count, which folds any recursion, however irregular. If that is
// too long as well, it keeps both ends and the part with the highest counts.
#include "runtime/errors/Backtrace.h"

#include "runtime/errors/StackWalker.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <sys/mman.h>
#include <tuple>

namespace dtiger::runtime {
namespace {

/// The number of positions in each part of an abridged summary. Two more lines count the omissions.
constexpr size_t innermostCount = 8;
constexpr size_t outermostCount = 3;
constexpr size_t middleCount = Backtrace::maxSize - innermostCount - outermostCount - 2;

const BacktraceTable *programTable = nullptr;
std::optional<FaultContext> overflowContext;

/// Returns `count` zeroed elements that are never freed, or null. `malloc` may have been
/// interrupted by the error.
template <typename T> T *mapArray(size_t count) {
  void *memory =
      mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<T *>(memory);
}

/// Maps equal positions to one index. A function that is inlined in several partitions has its
/// positions in each of their tables.
class PositionInterner {
public:
  explicit PositionInterner(const StackWalker &stackWalker)
      : walker(stackWalker), slotCount(2 * size_t{walker.getPositionCount()}),
        slots(mapArray<uint32_t>(slotCount)),
        results(mapArray<uint32_t>(walker.getPositionCount())) {}

  bool isAllocated() const { return slots && results; }

  uint32_t internPosition(uint32_t index) {
    if (results[index] == 0) {
      const auto key = getKey(index);
      size_t slot = (std::get<0>(key) * 0x9e3779b1U + std::get<1>(key) * 0x85ebca6bU) % slotCount;
      while (slots[slot] != 0 && getKey(slots[slot] - 1) != key)
        slot = (slot + 1) % slotCount;
      if (slots[slot] == 0)
        slots[slot] = index + 1;
      results[index] = slots[slot];
    }
    return results[index] - 1;
  }

private:
  std::tuple<uint32_t, uint32_t, std::string_view, std::string_view> getKey(uint32_t index) const {
    const auto [function, location] = walker.getPosition(index);
    return {location.line, location.column, function, location.file};
  }

  const StackWalker &walker;
  size_t slotCount;
  /// These hold an index plus 1, or 0.
  uint32_t *slots;   ///< A hash table with linear probing.
  uint32_t *results; ///< Indexed by position.
};

class CallFolder {
public:
  CallFolder(const StackWalker &stackWalker, uint32_t positionCount)
      : walker(stackWalker), callCounts(mapArray<size_t>(positionCount)),
        positionOrder(mapArray<uint32_t>(positionCount)) {}

  bool isAllocated() const { return callCounts && positionOrder; }

  void addCall(uint32_t position) {
    if (callCounts[position]++ == 0)
      positionOrder[distinctCount++] = position;
    if (runCount > runs.size())
      return;
    if (runCount > 0 && runs[runCount - 1].position == position)
      ++runs[runCount - 1].callCount;
    else if (++runCount <= runs.size())
      runs[runCount - 1] = {position, 1};
  }

  Backtrace buildBacktrace() {
    const std::span<const uint32_t> order(positionOrder, distinctCount);
    if (runCount <= runs.size()) {
      for (const Run &run : std::span(runs).first(runCount))
        appendEntry(run.position, run.callCount);
    } else if (order.size() <= Backtrace::maxSize) {
      appendPositions(order);
    } else {
      appendPositions(order.first(innermostCount));
      appendMiddle(order.subspan(innermostCount, order.size() - innermostCount - outermostCount));
      appendPositions(order.last(outermostCount));
    }
    return backtrace;
  }

private:
  struct Run {
    uint32_t position;
    size_t callCount;
  };

  void appendEntry(uint32_t positionIndex, size_t callCount) {
    const auto [function, location] = walker.getPosition(positionIndex);
    backtrace.entries[backtrace.size++] = {function, location, callCount};
  }

  void appendPositions(std::span<const uint32_t> positions) {
    for (const uint32_t position : positions)
      appendEntry(position, callCounts[position]);
  }

  void appendOmission(std::span<const uint32_t> positions) {
    size_t callCount = 0;
    for (const uint32_t position : positions)
      callCount += callCounts[position];
    if (callCount > 0)
      backtrace.entries[backtrace.size++] = {nullptr, {}, callCount};
  }

  /// Appends `middleCount` of `positions`, from the start of the deepest recursion if there is one.
  void appendMiddle(std::span<const uint32_t> positions) {
    const auto getCallCount = [&](uint32_t position) { return callCounts[position]; };
    const size_t maxCount = getCallCount(std::ranges::max(positions, {}, getCallCount));
    const auto firstFrequent = std::ranges::find_if(
        positions, [&](uint32_t position) { return getCallCount(position) > maxCount / 2; });
    const size_t start =
        std::min<size_t>(firstFrequent - positions.begin(), positions.size() - middleCount);
    appendOmission(positions.first(start));
    appendPositions(positions.subspan(start, middleCount));
    appendOmission(positions.subspan(start + middleCount));
  }

  const StackWalker &walker;
  size_t *callCounts;      ///< Indexed by position.
  uint32_t *positionOrder; ///< The `distinctCount` positions, in the order of their first calls.
  size_t distinctCount = 0;
  std::array<Run, Backtrace::maxSize> runs{};
  size_t runCount = 0; ///< Exceeds the size of `runs` if the exact form does not fit.
  Backtrace backtrace;
};

} // namespace

void setBacktraceTable(const BacktraceTable *table) { programTable = table; }

void setStackOverflowContext(const FaultContext &fault) { overflowContext = fault; }

SourceLocation findCallLocation(const void *returnAddress) {
  return StackWalker(*programTable, *getActiveStack())
      .findCallLocation(reinterpret_cast<uintptr_t>(returnAddress));
}

Backtrace captureBacktrace() {
  if (!programTable || !getActiveStack())
    return {};
  StackWalker walker(*programTable, *getActiveStack());
  probeStack(); // The unwinder takes locks, so it must not overflow.
  const std::optional<StackWalker::Frame> frame =
      walker.findInnermostFrame(overflowContext ? &*overflowContext : nullptr);
  PositionInterner interner(walker);
  CallFolder callFolder(walker, walker.getPositionCount());
  if (!frame || !interner.isAllocated() || !callFolder.isAllocated())
    return {};
  walker.forEachCall(
      *frame, [&](uint32_t position) { callFolder.addCall(interner.internPosition(position)); });
  return callFolder.buildBacktrace();
}

} // namespace dtiger::runtime

// Decides when to collect, and whether the collection is minor or full. Each threshold is
// proportional to the cost of the collection that it triggers, so that collection takes a bounded
// fraction of the run time. The old and the young objects together stay within a target size, which
// keeps the process below twice its live data plus 16 MB.
#pragma once

#include "runtime/platform/Settings.h"

#include <algorithm>

namespace dtiger::runtime {

enum class CollectionKind : uint8_t {
  Minor,
  Full,
  Emergency, ///< A full collection at the heap limit, which releases all the memory that it can.
};

/// The measurements of the last collection.
struct HeapStatistics {
  size_t oldBytes = 0;
  size_t scannableBytes = 0; ///< The part of `oldBytes` in objects that can contain pointers.
  size_t paddingBytes = 0;   ///< The part of `oldBytes` that is not data, as of the last full one.
  size_t rootBytes = 0;
  size_t activeAllocatorCount = 0;
};

class CollectionPolicy {
public:
  void recordAllocation(size_t bytes) { youngBytes += bytes; }
  /// Returns the number of bytes allocated since the start of the program.
  uint64_t getAllocatedBytes() const { return bytesBeforeLastCollection + youngBytes; }

  bool shouldCollect(size_t requestedBytes) const {
    return youngBytes + requestedBytes > nurseryBytes;
  }

  CollectionKind selectCollectionKind(const HeapStatistics &statistics,
                                      size_t requestedBytes) const {
    const bool isNearTarget =
        statistics.oldBytes + youngBytes + requestedBytes + minNurseryBytes / 2 > targetBytes;
    return shouldSkipMinor || isNearTarget || getAllocatedBytes() > allocatedBytesLimit
               ? CollectionKind::Full
               : CollectionKind::Minor;
  }

  /// Updates the thresholds after a collection of `kind`, in a heap with blocks of `blockBytes`.
  void recordCollection(CollectionKind kind, const HeapStatistics &statistics, size_t blockBytes) {
    // Every collection scans all roots, and every active allocator then acquires a block.
    const size_t fixedCostBytes =
        2 * statistics.rootBytes + statistics.activeAllocatorCount * blockBytes;
    const size_t baseNurseryBytes =
        std::max(minNurseryBytes, statistics.scannableBytes / 4) + fixedCostBytes;
    bytesBeforeLastCollection += youngBytes;
    if (kind != CollectionKind::Minor) {
      // Pointer-free objects cost little to mark, so they need less growth.
      const size_t growthBytes =
          statistics.scannableBytes / 3 * 2 + (statistics.oldBytes - statistics.scannableBytes) / 5;
      baseTargetBytes =
          statistics.oldBytes + minGrowthBytes +
          std::max(statistics.oldBytes / 10,
                   growthBytes - std::min(growthBytes, statistics.paddingBytes / 4 * 5));
      // Without this limit, large dead arrays would never be freed while `oldBytes` does not grow.
      allocatedBytesLimit = bytesBeforeLastCollection + fullCollectionIntervalBytes +
                            uint64_t{64} * statistics.scannableBytes + statistics.oldBytes;
    } else {
      // A minor collection is pure overhead if most young objects survive, as in a queue whose dead
      // old entries still point to young ones (nepotism). Full collections then replace minor ones,
      // with a periodic minor collection to measure the survival rate again. A `youngBytes` far
      // above the nursery size is due to one large array, and is not a representative sample.
      const bool hasHighSurvivalRate = statistics.oldBytes - previousOldBytes > youngBytes / 2 &&
                                       youngBytes <= 2 * baseNurseryBytes;
      remainingSkipCount = hasHighSurvivalRate ? minorSkipCount : 0;
    }
    shouldSkipMinor = remainingSkipCount > 0;
    remainingSkipCount -= shouldSkipMinor;
    targetBytes = baseTargetBytes + fixedCostBytes;
    const size_t headroomBytes = targetBytes - std::min(targetBytes, statistics.oldBytes);
    nurseryBytes = shouldSkipMinor ? headroomBytes : std::min(baseNurseryBytes, headroomBytes);
    previousOldBytes = statistics.oldBytes;
    youngBytes = 0;
  }

  /// Returns the size that the heap may reach before the next full collection.
  size_t getTargetBytes() const { return targetBytes; }

private:
  static constexpr size_t minNurseryBytes = 4 * megabyte;
  static constexpr size_t minGrowthBytes = 11 * megabyte;
  static constexpr size_t fullCollectionIntervalBytes = 256 * megabyte;
  static constexpr unsigned minorSkipCount = 6;

  size_t nurseryBytes = minNurseryBytes;
  size_t baseTargetBytes =
      minGrowthBytes; ///< The part of `targetBytes` that a full collection sets.
  size_t targetBytes = minGrowthBytes;
  uint64_t allocatedBytesLimit = fullCollectionIntervalBytes;
  size_t youngBytes = 0;
  uint64_t bytesBeforeLastCollection = 0;
  size_t previousOldBytes = 0;
  unsigned remainingSkipCount = 0;
  bool shouldSkipMinor = false;
};

} // namespace dtiger::runtime

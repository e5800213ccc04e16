#include "MallocTuning.h"

#include "dtiger/support/Limits.h"

#include <cstdint>
#include <malloc.h>
#include <memory>
#include <sys/mman.h>

namespace dtiger {
namespace {

constexpr int arenaGrowthBytes = 32 << 20;
bool hasLargeArenas = false;

} // namespace

void configureMalloc(size_t addressSpace) {
  hasLargeArenas = addressSpace >= 8 * size_t{compilerStackBytes};
  if (!hasLargeArenas) {
    mallopt(M_ARENA_MAX, 1); // The arena of each other thread reserves 64 MB.
  } else {
    // By default, a thread's arena grows by one system call for each page.
    mallopt(M_TOP_PAD, arenaGrowthBytes);
    mallopt(M_MMAP_THRESHOLD, arenaGrowthBytes);
  }
}

// glibc does this itself only if an environment variable says so.
void useHugePagesForHeap() {
  constexpr size_t hugePageBytes = 2 << 20;
  constexpr size_t probeBytes = 256 << 10; // Large enough to come from the end of the arena.
  // It is never used, but moves the end of the arena out of the range that has small pages.
  thread_local std::unique_ptr<char[]> padding;
  if (!hasLargeArenas || padding)
    return;
  padding = std::make_unique_for_overwrite<char[]>(probeBytes);
  const size_t distance = -reinterpret_cast<uintptr_t>(padding.get()) % hugePageBytes;
  madvise(padding.get() + distance, arenaGrowthBytes - 2 * hugePageBytes, MADV_HUGEPAGE);
  padding.reset();
  padding = std::make_unique_for_overwrite<char[]>(distance);
}

} // namespace dtiger

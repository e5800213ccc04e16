// Mappings reserve no swap space. A failed `mmap` is retried with three quarters of the size.
#include "runtime/platform/MemoryMapping.h"

#include "runtime/abi/RuntimeError.h"
#include "runtime/platform/SystemLimits.h"

#include <algorithm>
#include <cstdint>
#include <sys/mman.h>
#include <unistd.h>

namespace dtiger::runtime {
namespace {

/// A multiple of every page size that Linux supports on the targets.
constexpr size_t mappingGranularity = size_t{64} * 1024;
/// A quarter of the user address space, or half of it with 32-bit pointers.
constexpr size_t maxMappingSize = size_t{1} << (sizeof(void *) == 8 ? 45 : 30);

/// Returns whether MADV_DONTNEED zeroes a page. Some releases of QEMU ignore it and report success.
bool probeDecommit() {
  const MemoryMapping probe(1, "page probe");
  *probe.begin() = 1;
  madvise(probe.begin(), probe.size(), MADV_DONTNEED);
  return *probe.begin() == 0;
}

} // namespace

size_t getPageSize() { return getpagesize(); }

std::span<char> getWholePages(void *begin, size_t size) {
  const size_t pageSize = getPageSize();
  const uintptr_t first = roundUp(reinterpret_cast<uintptr_t>(begin), pageSize);
  const uintptr_t end = roundDown(reinterpret_cast<uintptr_t>(begin) + size, pageSize);
  return {reinterpret_cast<char *>(first), std::max(first, end) - first};
}

MemoryMapping::MemoryMapping(size_t requestedSize, const char *regionName)
    : length(roundUp(std::min(requestedSize, maxMappingSize), mappingGranularity)) {
  while (true) {
    void *address = mmap(nullptr, length, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (address != MAP_FAILED) {
      start = static_cast<char *>(address);
      return;
    }
    if (length < hugePageSize)
      tiger_runtime_error({}, "out of memory: cannot reserve address space for the %s", regionName);
    length = roundUp(length / 4 * 3, mappingGranularity);
  }
}

MemoryMapping::~MemoryMapping() { munmap(start, length); }

void requestHugePages(char *begin, char *end, size_t lowMargin) {
  constexpr size_t highMargin = 32 * hugePageSize;
  if (static_cast<size_t>(end - begin) > lowMargin + highMargin)
    madvise(begin + lowMargin, end - begin - lowMargin - highMargin, MADV_HUGEPAGE);
}

bool decommitPages(void *begin, size_t size) {
  const std::span pages = getWholePages(begin, size);
  static const bool canDecommit = !isEmulated() || probeDecommit();
  return pages.empty() || (canDecommit && madvise(pages.data(), pages.size(), MADV_DONTNEED) == 0);
}

void setPagesAccessible(void *begin, size_t size, bool isAccessible) {
  const std::span pages = getWholePages(begin, size);
  mprotect(pages.data(), pages.size(), isAccessible ? PROT_READ | PROT_WRITE : PROT_NONE);
}

} // namespace dtiger::runtime

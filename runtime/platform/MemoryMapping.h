// An anonymous memory mapping whose pages are committed on first access.
#pragma once

#include <cstddef>
#include <span>

namespace dtiger::runtime {

constexpr size_t hugePageSize = size_t{2} << 20;

constexpr size_t roundDown(size_t size, size_t alignment) { return size / alignment * alignment; }
constexpr size_t roundUp(size_t size, size_t alignment) {
  return roundDown(size + alignment - 1, alignment);
}

size_t getPageSize();
/// Returns the whole pages within the `size` bytes at `begin`.
std::span<char> getWholePages(void *begin, size_t size);

class MemoryMapping {
public:
  /// Reserves `requestedSize` zero-filled bytes, or as many as the kernel allows. If the minimum
  /// size cannot be reserved, reports an error that contains `regionName`.
  MemoryMapping(size_t requestedSize, const char *regionName);
  MemoryMapping(const MemoryMapping &) = delete;
  ~MemoryMapping();

  char *begin() const { return start; }
  char *end() const { return start + length; }
  size_t size() const { return length; }

private:
  char *start = nullptr;
  size_t length;
};

/// Requests transparent huge pages for [`begin`, `end`), except for the first `lowMargin` bytes and
/// the last 64 MB. A program that uses little memory gains little from huge pages, and on a virtual
/// machine their first access can cost several times as much as that of base pages.
void requestHugePages(char *begin, char *end, size_t lowMargin);

/// Decommits the whole pages within the `size` bytes at `begin`, after which they read as zero.
/// Returns false on failure, which happens if C code has locked the pages with `mlock`.
bool decommitPages(void *begin, size_t size);

/// Allows or forbids all access to the whole pages within the `size` bytes at `begin`.
void setPagesAccessible(void *begin, size_t size, bool isAccessible);

} // namespace dtiger::runtime

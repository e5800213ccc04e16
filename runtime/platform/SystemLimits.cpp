// The available memory is the minimum of `MemAvailable` in /proc/meminfo and the unused part of the
// limit of each enclosing control group.
#include "runtime/platform/SystemLimits.h"

#include "runtime/platform/MemoryMapping.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string_view>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace dtiger::runtime {
namespace {

/// Calls `visit` with each line of the file `fileName` in `directory` under `rootDirectory`, until
/// `visit` returns true. A missing file has no lines.
template <typename Visitor>
void forEachLine(const char *rootDirectory, const char *directory, const char *fileName,
                 Visitor visit) {
  char buffer[PATH_MAX];
  std::snprintf(buffer, sizeof buffer, "%s%s/%s", rootDirectory, directory, fileName);
  if (FILE *file = std::fopen(buffer, "re")) {
    while (std::fgets(buffer, sizeof buffer, file) && !visit(buffer)) {
    }
    std::fclose(file);
  }
}

/// Returns the number that follows `key` on the first line of `fileName` that starts with `key`.
std::optional<uint64_t> readEntry(const char *rootDirectory, const char *directory,
                                  const char *fileName, std::string_view key = "") {
  std::optional<uint64_t> value;
  forEachLine(rootDirectory, directory, fileName, [&](const char *line) {
    if (!std::string_view(line).starts_with(key))
      return false;
    const char *valueStart = line + key.size();
    char *valueEnd = nullptr;
    // The value is not always a number: a control group without a limit has "max".
    if (const uint64_t number = std::strtoull(valueStart, &valueEnd, 10); valueEnd != valueStart)
      value = number;
    return true;
  });
  return value;
}

uint64_t subtractSaturating(uint64_t limit, uint64_t usage) {
  return limit - std::min(limit, usage);
}

/// The paths and keys of the memory controller in one version of control groups (see cgroups(7)).
struct CgroupHierarchy {
  const char *mountPoint;
  const char *limitFileName;
  /// The entries of memory.stat that count as usage. The kernel can reclaim the other page cache.
  const char *usageKeys[2];
};
constexpr CgroupHierarchy cgroupV1{
    "/sys/fs/cgroup/memory", "memory.limit_in_bytes", {"total_rss ", "total_shmem "}};
constexpr CgroupHierarchy cgroupV2{"/sys/fs/cgroup", "memory.max", {"anon ", "shmem "}};

/// Returns the minimum available memory of the control group `cgroupPath` and its ancestors.
/// `cgroupPath` is the last field of a line of /proc/self/cgroup, including the newline.
uint64_t getAvailableCgroupMemory(const char *rootDirectory, const CgroupHierarchy &hierarchy,
                                  const char *cgroupPath) {
  char directory[PATH_MAX];
  std::snprintf(directory, sizeof directory, "%s%.*s/", hierarchy.mountPoint,
                static_cast<int>(std::strcspn(cgroupPath, "\n")),
                cgroupPath[1] == '\n' ? "" : cgroupPath);
  constexpr uint64_t noLimit = UINT64_MAX / 4;
  uint64_t availableBytes = noLimit;
  while (char *lastSlash = std::strrchr(directory + std::strlen(hierarchy.mountPoint), '/')) {
    *lastSlash = '\0';
    const uint64_t limit =
        readEntry(rootDirectory, directory, hierarchy.limitFileName).value_or(noLimit);
    if (limit < noLimit) {
      uint64_t usage = 0;
      for (const char *key : hierarchy.usageKeys)
        usage += readEntry(rootDirectory, directory, "memory.stat", key).value_or(0);
      availableBytes = std::min(availableBytes, subtractSaturating(limit, usage));
    }
  }
  return availableBytes;
}

/// Returns the limit on `resource` minus the entry `usageKey` of /proc/self/status. The usage is
/// significant under --run, where the process includes the compiler.
uint64_t getRemainingLimit(int resource, const char *usageKey) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  if (limit.rlim_cur >= unlimited)
    return unlimited;
  return subtractSaturating(limit.rlim_cur,
                            readEntry("", "/proc/self", "status", usageKey).value_or(0) * 1024);
}

} // namespace

size_t getAvailableMemory(const char *rootDirectory) {
  const std::optional<uint64_t> kilobytes =
      readEntry(rootDirectory, "/proc", "meminfo", "MemAvailable:");
  // /proc may not be mounted in a sandbox.
  uint64_t availableBytes = kilobytes
                                ? *kilobytes * 1024
                                : static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * getPageSize();
  forEachLine(rootDirectory, "/proc/self", "cgroup", [&](const char *line) {
    if (std::string_view(line).starts_with("0::"))
      availableBytes =
          std::min(availableBytes, getAvailableCgroupMemory(rootDirectory, cgroupV2, line + 3));
    else if (const char *controller = std::strstr(line, ":memory:"))
      availableBytes =
          std::min(availableBytes, getAvailableCgroupMemory(rootDirectory, cgroupV1,
                                                            std::strchr(controller + 1, ':') + 1));
    return false;
  });
  return std::min<uint64_t>(availableBytes, unlimited);
}

size_t getAvailableAddressSpace() {
  return std::min(getRemainingLimit(RLIMIT_AS, "VmSize:"),
                  getRemainingLimit(RLIMIT_DATA, "VmData:"));
}

// Linux rejects an invalid advice, even for an empty range. QEMU accepts it.
bool isEmulated() { return madvise(nullptr, 0, -1) == 0; }

} // namespace dtiger::runtime

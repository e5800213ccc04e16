// Tests the memory limits derived from mocked /proc and /sys files, and their division between the
// heap and the stack. The error messages for invalid settings are tested in test/runtime.
#include "TestHeap.h"

#include <catch2/catch.hpp>

#include <filesystem>
#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

namespace dtiger::runtime {
namespace {

constexpr size_t gigabyte = 1024 * megabyte;

/// A temporary directory that mocks the root directory of a system with 10 GB available.
class MockSystem {
public:
  MockSystem() {
    REQUIRE(mkdtemp(rootDirectory.data()));
    writeFile("proc/meminfo", "MemTotal:  16777216 kB\nMemFree:  1 kB\nMemAvailable:  10485760 kB");
    clearSettings();
  }
  ~MockSystem() {
    std::error_code ignoredError;
    std::filesystem::remove_all(rootDirectory, ignoredError);
    clearSettings();
  }

  void writeFile(const std::string &name, const std::string &text) const {
    const std::filesystem::path path = rootDirectory + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }
  void writeFile(const std::string &name, size_t number) const {
    writeFile(name, std::to_string(number));
  }

  size_t getAvailableBytes() const { return getAvailableMemory(rootDirectory.c_str()); }
  Settings getSettings() const { return readSettings(rootDirectory.c_str()); }

private:
  static void clearSettings() {
    for (const char *name : {"TIGER_MAX_HEAP", "TIGER_STACK", "TIGER_GC_STRESS", "TIGER_GC_STATS"})
      unsetenv(name);
  }

  std::string rootDirectory = std::filesystem::temp_directory_path() / "dtiger-XXXXXX";
};

} // namespace

TEST_CASE_METHOD(MockSystem,
                 "without a control group limit, the available memory is MemAvailable") {
  CHECK(getAvailableBytes() == 10 * gigabyte);
  writeFile("proc/self/cgroup", "0::/");
  writeFile("sys/fs/cgroup/memory.max", "max");
  CHECK(getSettings().maxHeapBytes == 8 * gigabyte);
  CHECK(getSettings().maxStackBytes == 2 * gigabyte);
  CHECK(getSettings().stressInterval == 0);
  CHECK_FALSE(getSettings().printStatistics);
}

TEST_CASE("without /proc, the available memory is the physical memory") {
  CHECK(getAvailableMemory("/dev/null") == sysconf(_SC_PHYS_PAGES) * getPageSize());
}

TEST_CASE_METHOD(MockSystem,
                 "the control group with the least limit minus usage determines the memory") {
  writeFile("proc/self/cgroup", "0::/outer/middle/inner");
  writeFile("sys/fs/cgroup/outer/middle/inner/memory.max", "max");
  writeFile("sys/fs/cgroup/outer/middle/memory.max", 2 * gigabyte);
  writeFile("sys/fs/cgroup/outer/memory.max", 3 * gigabyte);
  writeFile("sys/fs/cgroup/other/memory.max", megabyte);
  CHECK(getAvailableBytes() == 2 * gigabyte);
  writeFile("sys/fs/cgroup/outer/memory.stat", "anon_thp 5\nanon 2147483648\nfile 999999999");
  CHECK(getAvailableBytes() == gigabyte);
  writeFile("sys/fs/cgroup/outer/memory.stat", "anon 2147483648\nshmem_thp 5\nshmem 536870912");
  CHECK(getAvailableBytes() == gigabyte / 2);
  writeFile("sys/fs/cgroup/outer/memory.stat", "anon 9999999999");
  CHECK(getAvailableBytes() == 0);
  CHECK(getSettings().maxHeapBytes >= megabyte);
}

TEST_CASE_METHOD(MockSystem, "with cgroup v1, a container's control group is at the mount point") {
  writeFile("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/");
  writeFile("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  CHECK(getAvailableBytes() == 10 * gigabyte);
  writeFile("sys/fs/cgroup/memory/memory.limit_in_bytes", 512 * megabyte);
  writeFile("sys/fs/cgroup/memory/memory.stat",
            "rss 1\ntotal_rss 8388608\ntotal_shmem 4194304\ntotal_rss_huge 0");
  CHECK(getAvailableBytes() == 500 * megabyte);
  CHECK(getSettings().maxTotalBytes == 400 * megabyte);

  SECTION("one setting below the available memory does not raise maxTotalBytes") {
    setenv(GENERATE("TIGER_MAX_HEAP", "TIGER_STACK"), "300M", 1);
    CHECK(getSettings().maxTotalBytes == 400 * megabyte);
  }
  SECTION("settings above the available memory raise maxTotalBytes") {
    setenv("TIGER_MAX_HEAP", "1G", 1);
    setenv("TIGER_STACK", "1G", 1);
    CHECK(getSettings().maxTotalBytes >= 2 * gigabyte);
  }
}

TEST_CASE_METHOD(MockSystem, "size suffixes are case-insensitive") {
  const auto [text, size] = GENERATE(table<const char *, size_t>({{"65536", 65536},
                                                                  {"100k", 102400},
                                                                  {"064M", 64 * megabyte},
                                                                  {"3g", 3 * gigabyte},
                                                                  {"16T", 16384 * gigabyte}}));
  setenv("TIGER_MAX_HEAP", text, 1);
  setenv("TIGER_STACK", text, 1);
  CHECK(getSettings().maxHeapBytes == size);
  CHECK(getSettings().maxStackBytes == size);
}

TEST_CASE("the stack limit decreases as the heap grows, and increases as it shrinks") {
  // `Stack::runFunction` does not return, so the test runs in a child process.
  const pid_t child = fork();
  if (child == 0) {
    constexpr size_t totalBytes = 64 * megabyte;
    static Stack stack(totalBytes);
    static Heap heap({.maxHeapBytes = totalBytes, .maxTotalBytes = totalBytes}, &stack);
    static std::array<Array *, 40> arrays;
    tiger_set_roots(static_cast<void *>(&arrays), sizeof arrays);
    stack.runFunction([] {
      for (Array *&array : arrays)
        array = tiger_new_int_array(megabyte / sizeof(int), 0, nullptr, 0, 0);
      if (stack.size() + heap.getBlockSpace().getCommittedBytes() > totalBytes)
        _exit(1);
      arrays = {};
      heap.collectGarbage(CollectionKind::Full);
      tiger_new_int_array(1, 0, nullptr, 0, 0);
      _exit(stack.size() > totalBytes / 2 ? 0 : 2);
    });
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

} // namespace dtiger::runtime

// Parses the TIGER_* environment variables, and divides the available memory and address space
// between the heap and the stack.
#include "runtime/platform/Settings.h"

#include "runtime/abi/RuntimeError.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <optional>

namespace dtiger::runtime {
namespace {

constexpr size_t defaultStackBytes = 2048 * megabyte;
/// QEMU takes time and memory for each page that is mapped, even if it is never used.
constexpr size_t emulatedAddressSpace = 1024 * megabyte;
constexpr size_t minMemoryBytes = 8 * megabyte;
constexpr size_t minSizeSetting = size_t{64} * 1024;

/// Parses the environment variable `name` as a number with an optional suffix, where `suffixes[i]`
/// multiplies by 1024^(i + 1). If the value is malformed or outside [`minimum`, `maximum`], reports
/// an error that contains `expectedFormat`. Returns `nullopt` if the variable is unset or empty.
std::optional<size_t> readNumber(const char *name, const char *suffixes, uint64_t minimum,
                                 uint64_t maximum, const char *expectedFormat) {
  const char *text = std::getenv(name);
  if (!text || !*text)
    return std::nullopt;
  char *end = nullptr;
  const uint64_t number = std::strtoull(text, &end, 10);
  unsigned shift = 0;
  if (const char *suffix = *end ? std::strchr(suffixes, std::toupper(*end & 0xff)) : nullptr) {
    shift = 10 * (suffix - suffixes + 1);
    ++end;
  }
  if (!std::isdigit(*text & 0xff) || *end || number > maximum >> shift || number << shift < minimum)
    tiger_runtime_error({}, "%s is '%s', but must be %s", name, text, expectedFormat);
  return std::min<uint64_t>(number << shift, unlimited);
}

std::optional<size_t> readSize(const char *name) {
  return readNumber(name, "KMGT", minSizeSetting, uint64_t{1} << 44,
                    "a size from 64K to 16T, such as 64M or 2G");
}

} // namespace

Settings readSettings(const char *rootDirectory) {
  const std::optional<size_t> heapSetting = readSize("TIGER_MAX_HEAP");
  const std::optional<size_t> stackSetting = readSize("TIGER_STACK");
  // One fifth is reserved for the collector's side tables, the page tables and the program's code.
  const size_t usableMemory = std::max(getAvailableMemory(rootDirectory) / 5 * 4, minMemoryBytes);
  size_t addressSpace = getAvailableAddressSpace();
  if (isEmulated()) {
    const uint64_t requestedBytes = uint64_t{2} * std::min(heapSetting.value_or(0), usableMemory) +
                                    std::min(stackSetting.value_or(0), usableMemory);
    addressSpace = std::min<uint64_t>(addressSpace, emulatedAddressSpace + requestedBytes);
  }

  Settings settings;
  settings.maxHeapBytes = heapSetting.value_or(usableMemory);
  settings.maxStackBytes = stackSetting
                               ? std::min(*stackSetting, addressSpace / 4 * 3)
                               : std::min({defaultStackBytes, usableMemory, addressSpace / 8 * 3});
  // Only explicit settings can raise the total above `usableMemory`.
  settings.maxTotalBytes =
      std::max(usableMemory, heapSetting.value_or(0) + stackSetting.value_or(0) + minMemoryBytes);
  settings.maxHeapAddressSpace = (addressSpace - settings.maxStackBytes) / 8 * 7;
  settings.stressInterval =
      readNumber("TIGER_GC_STRESS", "", 0, UINT64_MAX / 4, "a number of allocations").value_or(0);
  settings.printStatistics = readNumber("TIGER_GC_STATS", "", 0, 1, "0 or 1") == 1U;
  return settings;
}

} // namespace dtiger::runtime

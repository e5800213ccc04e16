// Queries the memory that the system, control groups and resource limits allow this process.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dtiger::runtime {

/// With 32-bit pointers this is 1 GB, which the heap and the stack then share.
constexpr size_t unlimited = SIZE_MAX / 4;

/// Returns the number of bytes that this process can commit without being killed. `rootDirectory`
/// is the prefix of the paths /proc and /sys.
size_t getAvailableMemory(const char *rootDirectory);

/// Returns the number of bytes that this process can still map under RLIMIT_AS and RLIMIT_DATA.
size_t getAvailableAddressSpace();

/// Returns whether this process runs under QEMU's user-mode emulation.
bool isEmulated();

} // namespace dtiger::runtime

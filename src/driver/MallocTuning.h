// Settings of glibc's malloc that save system calls and page faults.
#pragma once

#include <cstddef>

namespace dtiger {

/// Must precede the start of any thread. `addressSpace` is what the process can still map.
void configureMalloc(size_t addressSpace);

/// Advises huge pages for the calling thread's next allocations. Page faults are otherwise a
/// quarter of the time for a small program.
void useHugePagesForHeap();

} // namespace dtiger

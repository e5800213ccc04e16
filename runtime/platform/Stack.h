// The call stack of Tiger code. It is large and lazily committed, and a guard region at its low end
// turns an overflow into a run-time error. Compiled functions probe each page of a large frame, so
// no frame can skip the guard region. LLVM has no probes for MIPS, which has a larger guard
// instead.
#pragma once

#include "runtime/platform/MemoryMapping.h"

namespace dtiger::runtime {

class Stack {
public:
  explicit Stack(size_t size);

  /// Calls `function`, which must not return, on this stack.
  [[noreturn]] void runFunction(void (*function)());

  /// Returns the highest address of the stack, from which it grows down.
  const char *getBase() const { return mapping.end(); }
  size_t size() const { return mapping.end() - guardEnd; }
  bool isInGuardRegion(const void *address) const {
    return address >= mapping.begin() && address < guardEnd;
  }

  /// Returns the total size of the active stack frames.
  size_t getUsedBytes() const {
    return getBase() - static_cast<char *>(__builtin_frame_address(0));
  }

  /// Moves the end of the guard region so that the stack has `size` bytes, at most `initialSize`.
  /// The heap calls this as its own size changes.
  void resize(size_t size);
  /// Decommits the pages below the active stack frames.
  void decommitUnusedPages();

private:
  MemoryMapping mapping;
  size_t initialSize;
  char *guardEnd;
};

/// Returns the stack on which the program runs, or null before it starts.
const Stack *getActiveStack();

/// Triggers a stack overflow if the free stack space is insufficient for a C library call. An
/// overflow inside such a call could lose output, or leave a lock held that `exit` acquires.
[[gnu::noinline]] inline void probeStack() {
  char probeArea[16 * 1024];
  probeArea[0] = 0;
  asm volatile("" : : "r"(probeArea) : "memory"); // Prevents the elimination of `probeArea`.
}

} // namespace dtiger::runtime

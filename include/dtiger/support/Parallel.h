// Threads that are optional: a failure to start one is not an error, unlike in LLVM's thread pool.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>

namespace dtiger {

/// Calls `function` on a new thread with a stack of `stackBytes`, and waits for it. Returns false
/// if the thread cannot be started.
bool tryRunOnThread(size_t stackBytes, llvm::function_ref<void()> function);

/// Calls `runTask` with each index below `taskCount`, on the calling thread and on up to
/// `threadCount - 1` others, whose stacks have `compilerStackBytes`.
void runInParallel(size_t taskCount, unsigned threadCount,
                   llvm::function_ref<void(size_t)> runTask);

} // namespace dtiger

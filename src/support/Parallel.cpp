// Uses pthreads, because `std::thread` has no stack size and `llvm::thread` aborts on failure.
#include "dtiger/support/Parallel.h"

#include "dtiger/support/Limits.h"

#include <algorithm>
#include <atomic>
#include <pthread.h>
#include <vector>

namespace dtiger {
namespace {

using ThreadFunction = llvm::function_ref<void()>;

/// `function` must outlive the thread.
bool tryStartThread(pthread_t &thread, size_t stackBytes, ThreadFunction &function) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  const auto callFunction = [](void *argument) -> void * {
    (*static_cast<ThreadFunction *>(argument))();
    return nullptr;
  };
  const int error = pthread_create(&thread, &attributes, callFunction, &function);
  pthread_attr_destroy(&attributes);
  return error == 0;
}

} // namespace

bool tryRunOnThread(size_t stackBytes, llvm::function_ref<void()> function) {
  pthread_t thread{};
  if (!tryStartThread(thread, stackBytes, function))
    return false;
  pthread_join(thread, nullptr);
  return true;
}

void runInParallel(size_t taskCount, unsigned threadCount,
                   llvm::function_ref<void(size_t)> runTask) {
  std::atomic<size_t> nextIndex = 0;
  const auto runTasks = [&] {
    for (size_t index = 0; (index = nextIndex++) < taskCount;)
      runTask(index);
  };
  ThreadFunction function = runTasks;
  std::vector<pthread_t> threads;
  for (pthread_t thread{}; threads.size() + 1 < std::min<size_t>(taskCount, threadCount) &&
                           tryStartThread(thread, compilerStackBytes, function);)
    threads.push_back(thread);
  runTasks();
  for (const pthread_t thread : threads)
    pthread_join(thread, nullptr);
}

} // namespace dtiger

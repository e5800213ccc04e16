// Saves the inherited signal dispositions and stack limit before changing them, so that a program
// that --run executes inherits the original values.
#include "ProcessState.h"

#include "CrashReport.h"
#include "MallocTuning.h"

#include "dtiger/support/Limits.h"
#include "dtiger/support/Parallel.h"
#include "runtime/platform/SystemLimits.h"

#include "llvm/Support/Signals.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <sys/resource.h>

namespace dtiger {
namespace {

/// Indexed by the numbers of the standard signals.
std::array<struct sigaction, 32> inheritedActions;

bool isInheritedAsIgnored(int signal) { return inheritedActions[signal].sa_handler == SIG_IGN; }

void handleBrokenPipe(int signal) {
  llvm::sys::RunInterruptHandlers(); // Removes temporary files.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

} // namespace

void initializeSignals() {
  for (int signal = 1; signal < std::ssize(inheritedActions); ++signal)
    sigaction(signal, nullptr, &inheritedActions[signal]);

  // LLVM installs its handlers once, even for ignored signals, and they delete the temporary files.
  // Installing them now lets SIG_IGN replace them, so that a compilation under nohup(1) continues.
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR2, SIGXCPU, SIGXFSZ}) {
    if (isInheritedAsIgnored(signal)) {
      llvm::sys::SetInterruptFunction(nullptr);
      break;
    }
  }
  for (int signal = 1; signal < std::ssize(inheritedActions); ++signal)
    if (isInheritedAsIgnored(signal))
      std::signal(signal, SIG_IGN);

  // While SIGCHLD is ignored, the kernel discards the exit status of Clang.
  std::signal(SIGCHLD, SIG_DFL);
  if (!isInheritedAsIgnored(SIGPIPE))
    std::signal(SIGPIPE, handleBrokenPipe);
}

void restoreSignals() {
  for (int signal = 1; signal < std::ssize(inheritedActions); ++signal)
    sigaction(signal, &inheritedActions[signal], nullptr);
}

void runOnCompilerStack(llvm::function_ref<void()> function) {
  const size_t addressSpace = runtime::getAvailableAddressSpace();
  const size_t threadStackBytes = std::min<size_t>(compilerStackBytes, addressSpace / 2);
  bool isLimited = threadStackBytes < compilerStackBytes;
  configureMalloc(addressSpace);
  const auto callFunction = [&](size_t stackBytes) {
    installCrashHandlers();
    if (isLimited)
      setLimitedStack(__builtin_frame_address(0), stackBytes);
    function();
  };

  // The whole stack of a new thread counts against `ulimit -v` and `ulimit -d`. The stack of the
  // main thread grows on demand, so it is preferred if its hard limit is high enough.
  rlimit inheritedLimit{};
  getrlimit(RLIMIT_STACK, &inheritedLimit);
  if ((!isLimited || inheritedLimit.rlim_max < threadStackBytes) &&
      tryRunOnThread(threadStackBytes, [&] { callFunction(threadStackBytes); }))
    return;
  const rlimit raisedLimit{std::min<rlim_t>(compilerStackBytes, inheritedLimit.rlim_max),
                           inheritedLimit.rlim_max};
  setrlimit(RLIMIT_STACK, &raisedLimit);
  isLimited = true;
  callFunction(raisedLimit.rlim_cur);
  setrlimit(RLIMIT_STACK, &inheritedLimit);
}

} // namespace dtiger

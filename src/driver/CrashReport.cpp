// The report may be written from a signal handler after heap corruption or a stack overflow, so
// the handler runs on an alternate signal stack and calls only async-signal-safe functions.
#include "CrashReport.h"

#include "dtiger/support/ExitStatus.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <new>
#include <unistd.h>
#include <utility>

namespace dtiger {
namespace {

constexpr int fatalSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

std::atomic<const char *> currentInputName = "";
std::atomic<const char *> currentPhase = "starting";
std::atomic<uintptr_t> limitedStackTop = 0;
std::atomic<size_t> limitedStackSize = 0;

[[noreturn]] void printMessageAndExit(ExitStatus status,
                                      std::initializer_list<const char *> messageParts) {
  for (const char *messagePart : messageParts)
    (void)write(STDERR_FILENO, messagePart, std::strlen(messagePart));
  llvm::sys::RunInterruptHandlers(); // Removes temporary files.
  _exit(std::to_underlying(status));
}

[[noreturn]] void reportInternalError(const char *cause) {
  printMessageAndExit(
      ExitStatus::Internal,
      {"dtiger: internal error while ", currentPhase, " '", currentInputName, "': ", cause,
       "\nThis is a bug in dtiger ", DTIGER_VERSION,
       ", not in your program. Please report it, with the program and the command.\n"});
}

[[noreturn]] void reportOutOfMemory() {
  printMessageAndExit(ExitStatus::System, {"dtiger: error: out of memory while ", currentPhase,
                                           " '", currentInputName, "'\n"});
}

void handleFatalSignal(int signal, siginfo_t *info, void * /*context*/) {
  // The stack frame that overflows can extend `maxFrameSize` bytes beyond the end of the stack.
  constexpr size_t maxFrameSize = 1 << 20;
  const uintptr_t stackDepth = limitedStackTop - reinterpret_cast<uintptr_t>(info->si_addr);
  if (signal == SIGSEGV && limitedStackTop != 0 && stackDepth < limitedStackSize + maxFrameSize)
    reportOutOfMemory();
  reportInternalError(sigdescr_np(signal));
}

} // namespace

void installCrashHandlers() {
  static char signalStack[128 << 10];
  stack_t stack{.ss_sp = signalStack, .ss_flags = 0, .ss_size = sizeof signalStack};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = handleFatalSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  // The signal mask is inherited, and a blocked fatal signal terminates the process without a
  // report.
  sigset_t mask;
  sigemptyset(&mask);
  for (const int signal : fatalSignals) {
    sigaction(signal, &action, nullptr);
    sigaddset(&mask, signal);
  }
  pthread_sigmask(SIG_UNBLOCK, &mask, nullptr);
}

void installErrorHandlers(const char *inputName) {
  currentInputName = inputName;
  llvm::install_fatal_error_handler(
      [](void *, const char *reason, bool) { reportInternalError(reason); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { reportOutOfMemory(); });
  std::set_new_handler(reportOutOfMemory);
}

void setLimitedStack(const void *top, size_t size) {
  limitedStackTop = reinterpret_cast<uintptr_t>(top);
  limitedStackSize = size;
}

void setCurrentPhase(const char *phase) { currentPhase = phase; }

} // namespace dtiger

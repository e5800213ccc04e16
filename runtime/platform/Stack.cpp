// Switches stacks with `setcontext`. The SIGSEGV handler runs on an alternate signal stack.
#include "runtime/platform/Stack.h"

#include "runtime/abi/RuntimeError.h"
#include "runtime/errors/Backtrace.h"
#include "runtime/gc/HeapVerifier.h"
#include "runtime/platform/Settings.h"
#include "runtime/platform/Signals.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <sys/mman.h>
#include <ucontext.h>

#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#endif

namespace dtiger::runtime {
namespace {

/// Larger than a page, because C functions do not probe their frames.
#ifdef __mips__
constexpr size_t guardSize = 64 * megabyte;
#else
constexpr size_t guardSize = megabyte;
#endif

const Stack *activeStack = nullptr;
char signalStack[size_t{128} * 1024];

/// The order of the members of `stack_t` depends on the target.
stack_t describeStack(char *begin, size_t size) {
  stack_t description{};
  description.ss_sp = begin;
  description.ss_size = size;
  return description;
}

void handleSegmentationFault(int signal, siginfo_t *info, void *context) {
  if (info->si_code == SEGV_ACCERR && activeStack->isInGuardRegion(info->si_addr)) {
    setStackOverflowContext(getFaultContext(*info, context));
    tiger_runtime_error({}, "stack overflow: calls take more than %zu KB (see TIGER_STACK)",
                        activeStack->size() / 1024);
  }
  reportIfFreedObject(info->si_addr);
  handleTerminationSignal(signal, info, context);
}

} // namespace

const Stack *getActiveStack() { return activeStack; }

Stack::Stack(size_t size)
    : mapping(size + guardSize, "stack"), initialSize(std::min(size, mapping.size() - guardSize)),
      guardEnd(mapping.begin()) {
  requestHugePages(mapping.begin(), mapping.end(), /*lowMargin=*/32 * hugePageSize);
  resize(initialSize);
}

void Stack::resize(size_t size) {
  char *newGuardEnd = mapping.end() - roundUp(std::min(size, initialSize), getPageSize());
  if (newGuardEnd > guardEnd && mprotect(guardEnd, newGuardEnd - guardEnd, PROT_NONE) == 0) {
    decommitPages(guardEnd, newGuardEnd - guardEnd);
    guardEnd = newGuardEnd;
  } else if (newGuardEnd < guardEnd &&
             mprotect(newGuardEnd, guardEnd - newGuardEnd, PROT_READ | PROT_WRITE) == 0) {
    guardEnd = newGuardEnd;
  }
}

void Stack::decommitUnusedPages() {
  decommitPages(guardEnd, size() - std::min(size(), getUsedBytes() + megabyte));
}

void Stack::runFunction(void (*function)()) {
  activeStack = this;
  const stack_t alternateStack = describeStack(signalStack, sizeof signalStack);
  sigaltstack(&alternateStack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = handleSegmentationFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaction(SIGSEGV, &action, nullptr);
  // The signal mask is inherited, and a blocked SIGSEGV terminates the process without a message.
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, SIGSEGV);
  sigprocmask(SIG_UNBLOCK, &mask, nullptr);

  ucontext_t context;
  getcontext(&context);
  context.uc_stack = describeStack(guardEnd, size());
  context.uc_link = nullptr;
  makecontext(&context, function, 0);
#if __has_feature(address_sanitizer)
  // Check for leaks now: after the switch, LeakSanitizer no longer scans the original stack, whose
  // frames own the heap and the compiler.
  __lsan_do_leak_check();
  __sanitizer_start_switch_fiber(nullptr, guardEnd, size());
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
  setcontext(&context);
  std::abort();
}

} // namespace dtiger::runtime

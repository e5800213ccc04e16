// A handler that interrupts `write` cannot determine how many bytes were written, so a flush from
// it could duplicate or lose output. Termination is therefore deferred while a
// `SignalDeferralScope` is active or C code holds the lock of `stdout`. An interval timer polls for
// the release of that lock, and enforces a timeout, because a write to a full pipe can block
// indefinitely. Everything that a handler calls is async-signal-safe in glibc.
#include "runtime/platform/Signals.h"

#include "runtime/io/StandardIO.h"

#include <atomic>
#include <sys/time.h>
#include <unistd.h>

namespace dtiger::runtime {
namespace {

/// SIGSEGV is handled in Stack.cpp, which forwards every fault that is not a stack overflow.
constexpr int terminationSignals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGXCPU, SIGALRM,
                                      SIGPIPE, SIGABRT, SIGBUS,  SIGFPE,  SIGILL};
constexpr timeval timerInterval{.tv_sec = 0, .tv_usec = 1000};
constexpr int timeoutTickCount = 1000;

pid_t programProcessId = 0;
std::atomic<int> pendingSignal = 0;
std::atomic<int> deferralDepth = 0;
std::atomic<int> tickCount = 0;
std::atomic<bool> isTerminating = false;

void setSignalHandler(int signal, void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(signal, &action, nullptr);
}

bool hasDefaultDisposition(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_DFL;
}

void blockSignalsExcept(int signal) {
  sigset_t mask;
  sigfillset(&mask);
  sigdelset(&mask, signal);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
}

[[noreturn]] void raiseSignalWithDefaultAction(int signal) {
  std::signal(signal, SIG_DFL);
  blockSignalsExcept(signal);
  std::raise(signal);
  // The kernel discards the signal if this is the init process of a PID namespace.
  _exit(128 + signal);
}

[[noreturn]] void flushAndTerminateProcess() {
  isTerminating = true;
  blockSignalsExcept(SIGALRM);
  restoreInputOffset();
  flushOutputFromSignalHandler();
  raiseSignalWithDefaultAction(pendingSignal);
}

void terminateProcessUnlessDeferred() {
  if (!isTerminating && deferralDepth == 0 && !isStdoutLocked())
    flushAndTerminateProcess();
}

void handleTimerTick(int /*signal*/, siginfo_t * /*info*/, void * /*context*/) {
  if (++tickCount >= timeoutTickCount)
    raiseSignalWithDefaultAction(pendingSignal);
  terminateProcessUnlessDeferred();
}

/// Returns whether the interrupted code caused `signal`, in which case it must not be resumed.
bool isSynchronous(int signal, const siginfo_t &info) {
  if (info.si_code == SI_USER || info.si_code == SI_TKILL)
    return info.si_pid == programProcessId;
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL;
}

} // namespace

void handleTerminationSignal(int signal, siginfo_t *info, void *context) {
  // The buffers of a child that C code has forked are copies, which the parent flushes.
  if (getpid() != programProcessId)
    raiseSignalWithDefaultAction(signal);
  // A repeated signal does not cancel the flush: timeout(1) sends its signal twice.
  if (pendingSignal == 0) {
    pendingSignal = signal;
    setSignalHandler(SIGALRM, handleTimerTick);
    sigdelset(&static_cast<ucontext_t *>(context)->uc_sigmask, SIGALRM);
    const itimerval timer{.it_interval = timerInterval, .it_value = timerInterval};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }
  if (isSynchronous(signal, *info))
    flushAndTerminateProcess();
  terminateProcessUnlessDeferred();
}

void installSignalHandlers() {
  programProcessId = getpid();
  for (const int signal : terminationSignals)
    if (hasDefaultDisposition(signal))
      setSignalHandler(signal, handleTerminationSignal);
  // Makes a write beyond the file size limit fail with EFBIG. Unlike SIG_IGN, a handler is not
  // inherited by the programs that a C primitive executes.
  if (hasDefaultDisposition(SIGXFSZ))
    setSignalHandler(SIGXFSZ, [](int, siginfo_t *, void *) {});
}

// Only the program's thread modifies `deferralDepth`, so it needs no locked instruction.
SignalDeferralScope::SignalDeferralScope() {
  deferralDepth.store(deferralDepth + 1, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

SignalDeferralScope::~SignalDeferralScope() {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  deferralDepth.store(deferralDepth - 1, std::memory_order_relaxed);
  if (pendingSignal != 0)
    terminateProcessUnlessDeferred();
}

} // namespace dtiger::runtime

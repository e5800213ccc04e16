// Flushes the output and restores the input offset before a signal terminates the program.
#pragma once

#include <csignal>

namespace dtiger::runtime {

/// Handles each termination signal whose disposition is the default, and SIGXFSZ.
void installSignalHandlers();

/// A signal handler that flushes the streams and terminates the process with `signal`. It returns
/// if it defers termination.
void handleTerminationSignal(int signal, siginfo_t *info, void *context);

/// A critical section in which the stream buffers and the file descriptors may be inconsistent. An
/// asynchronous termination signal takes effect at the end of the outermost section.
class SignalDeferralScope {
public:
  SignalDeferralScope();
  SignalDeferralScope(const SignalDeferralScope &) = delete;
  ~SignalDeferralScope();
};

} // namespace dtiger::runtime

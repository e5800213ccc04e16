// Makes reads and writes fail with EAGAIN or EINTR, as a parent process can.
#include <fcntl.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

void setNonBlocking(void) {
  for (int descriptor = 0; descriptor < 3; ++descriptor)
    fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK);
}

static void ignoreSignal(int signal) { (void)signal; }

// The handler has no SA_RESTART, so each SIGALRM interrupts a blocking system call.
void startInterruptTimer(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignoreSignal}, 0);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, 0);
}

// Writes empty lines until a non-blocking pipe is full. The loop is bounded, because the pipe
// never fills if its reader has already started.
void fillPipe(void) {
  for (int count = 0; count < 1 << 17 && write(STDOUT_FILENO, "\n", 1) == 1; ++count) {
  }
}

// Sends signals to a Tiger program, and writes to `stdout` between its own writes.
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

// Sends `signal` twice, as timeout(1) does, from a child process after `delay` microseconds.
void scheduleSignal(int signal, int delay) {
  const pid_t parent = getpid();
  if (fork() != 0)
    return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  usleep(delay);
  kill(parent, signal);
  kill(parent, signal);
  _exit(0);
}

void printNewline(void) { putc('\n', stdout); }

void printLineAndFlush(int number) {
  printf("%d\n", number);
  fflush(stdout);
}

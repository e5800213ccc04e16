#include <errno.h>
#include <stdio.h>

int pthread_create(void *thread, const void *attributes, void *(*function)(void *), void *argument) {
  fputs("pthread_create failed\n", stderr);
  return EAGAIN;
}

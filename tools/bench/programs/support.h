/* C version of support.tih. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline int readint(void) {
  int n;
  if (scanf("%d", &n) != 1)
    exit(1);
  return n;
}

static inline void report(const char *label, int value) { printf("%s %d\n", label, value); }

static inline int mix(int hash, int value) { return (hash * 31 + value) % 1000003; }

static int seed = 1;

static inline int pick(int bound) {
  seed = (seed * 1597 + 51749) % 1048583;
  return seed % bound;
}

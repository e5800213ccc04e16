// Counts the calls of `countCall`, and prints the count at exit.
#include <stdio.h>

static int callCount;

int countCall(void) { return ++callCount; }

__attribute__((destructor)) static void printCount(void) { printf("counted %d\n", callCount); }

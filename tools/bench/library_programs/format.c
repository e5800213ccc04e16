/* The reference implementation of format.tig. It formats into one buffer on the stack. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const int count = argc > 1 ? atoi(argv[1]) : 0;
  unsigned checksum = 0;
  for (int i = 1; i <= count; i++) {
    char s[64];
    const int size =
        snprintf(s, sizeof s, "%d of %d: %s", i, (int)(i * -7919U), i % 3 ? "passed" : "not applicable");
    checksum = checksum * 31 + size + (unsigned char)s[size / 2];
  }
  printf("%d\n", (int)checksum);
}

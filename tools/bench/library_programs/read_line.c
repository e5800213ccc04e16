/* The reference implementation of read_line.tig. It reuses one buffer for all lines. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char *line = NULL;
  size_t capacity = 0;
  int line_count = 0, byte_count = 0;
  for (ssize_t size; (size = getline(&line, &capacity, stdin)) > 0; line_count++)
    byte_count += (int)size;
  printf("%d %d\n", line_count, byte_count);
  free(line);
}

/* C version of dictionary.tig; keys are built in a local buffer. Input: key_count steps */
#include "support.h"

static const char *const prefixes[] = {"id", "user", "item", "session"};
static char **keys, **values; /* They live until exit. */
static int capacity;

/* Writes from p on and returns the end. */
static char *format_number(char *p, int n) {
  if (n >= 10) p = format_number(p, n / 10);
  *p = '0' + n % 10;
  return p + 1;
}

static void create_key(char *p, int n) {
  p = stpcpy(p, prefixes[n % 4]);
  *p++ = ':';
  *format_number(p, n / 4) = 0;
}

static int hash_string(const char *s) {
  unsigned hash = 0;
  for (; *s; s++) hash = hash * 1000003 + *s;
  return hash * 1000003 >> 8;
}

static int find_index(const char *key) {
  int index = hash_string(key) % capacity;
  while (keys[index] && strcmp(keys[index], key) != 0) index = index + 1 == capacity ? 0 : index + 1;
  return index;
}

int main(void) {
  int key_count = readint(), steps = readint(), count = 0, checksum = 0;
  capacity = 2 * key_count + 1;
  keys = calloc(capacity, sizeof *keys);
  values = calloc(capacity, sizeof *values);
  for (int step = 1; step <= steps; step++) {
    char key[24], value[8];
    create_key(key, pick(key_count));
    int index = find_index(key);
    if (pick(4) > 0) {
      checksum = mix(checksum, values[index] ? strlen(values[index]) + values[index][0] + 1 : 0);
      continue;
    }
    if (!keys[index]) {
      keys[index] = strdup(key);
      count++;
    }
    char *end = format_number(value, step % 1000);
    memcpy(end, key, 2);
    end[2] = 0;
    free(values[index]);
    values[index] = strdup(value);
  }
  report("keys", count);
  report("checksum", checksum);
  return 0;
}

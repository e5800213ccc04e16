/* C version of cache.tig. Input: capacity requests */
#include "support.h"

typedef struct Entry { int key, length, *data; struct Entry *chain, *newer; } Entry;

static Entry **table, *oldest, *newest; /* What is still cached lives until exit. */
static int capacity, count;

static Entry *find(int key) {
  Entry *e = table[key % capacity];
  while (e && e->key != key) e = e->chain;
  return e;
}

static void evict(void) {
  Entry *victim = oldest, **link = &table[victim->key % capacity];
  while (*link != victim) link = &(*link)->chain;
  *link = victim->chain;
  oldest = victim->newer;
  count--;
  free(victim->data);
  free(victim);
}

static void admit(int key) {
  int slot = key % capacity, length = 1 + key % 12;
  Entry *e = malloc(sizeof *e);
  *e = (Entry){key, length, malloc(length * sizeof(int)), table[slot], NULL};
  for (int i = 0; i < length; i++) e->data[i] = key;
  table[slot] = e;
  if (newest) newest->newer = e;
  else oldest = e;
  newest = e;
  if (++count > capacity) evict();
}

int main(void) {
  capacity = readint();
  int requests = readint(), hits = 0, checksum = 0;
  table = calloc(capacity, sizeof *table);
  for (int i = 0; i < requests; i++) {
    int key = pick(4 * capacity);
    const Entry *e = find(key);
    if (!e) {
      admit(key);
    } else {
      hits++;
      checksum = mix(checksum, e->data[e->length - 1]);
    }
  }
  report("hits", hits);
  report("checksum", checksum);
  return 0;
}

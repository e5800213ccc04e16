/* C version of hashtable.tig. Input: key_count steps */
#include "support.h"

typedef struct Entry { int key, value; struct Entry *next; } Entry;
typedef struct { Entry **buckets; int capacity, count; } Table;

static int get_index(const Table *t, int key) { return (key * 31 + key / 128) % t->capacity; }

static void link_entry(Table *t, Entry *e) {
  int index = get_index(t, e->key);
  e->next = t->buckets[index];
  t->buckets[index] = e;
}

static void grow_table(Table *t) {
  Entry **previous = t->buckets;
  int previous_capacity = t->capacity;
  t->capacity = 2 * t->capacity + 1;
  t->buckets = calloc(t->capacity, sizeof *t->buckets);
  for (int i = 0; i < previous_capacity; i++)
    for (Entry *e = previous[i], *next; e; e = next) {
      next = e->next;
      link_entry(t, e);
    }
  free(previous);
}

/* Returns the link that points to the entry for key, or the null link that ends its chain. */
static Entry **find_link(const Table *t, int key) {
  Entry **link = &t->buckets[get_index(t, key)];
  while (*link && (*link)->key != key) link = &(*link)->next;
  return link;
}

static void put_value(Table *t, int key, int value) {
  Entry *e = *find_link(t, key);
  if (e) {
    e->value = value;
    return;
  }
  if (t->count == t->capacity) grow_table(t);
  e = malloc(sizeof *e);
  *e = (Entry){key, value, NULL};
  link_entry(t, e);
  t->count++;
}

static void remove_key(Table *t, int key) {
  Entry **link = find_link(t, key), *e = *link;
  if (!e) return;
  *link = e->next;
  free(e);
  t->count--;
}

Table table; /* Lives until exit. */

int main(void) {
  int key_count = readint(), steps = readint(), checksum = 0;
  table = (Table){calloc(7, sizeof(Entry *)), 7, 0};
  for (int step = 1; step <= steps; step++) {
    put_value(&table, (pick(1000000) + step) % key_count, step);
    remove_key(&table, pick(key_count));
    const Entry *e = *find_link(&table, pick(key_count));
    if (e) checksum = mix(checksum, e->value);
  }
  report("entries", table.count);
  report("checksum", checksum);
  return 0;
}

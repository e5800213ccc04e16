/* C version of containers.tig; iterators are on the stack.
   Input: element_count iteration_count */
#include "support.h"

typedef struct Cell { int value; struct Cell *next; } Cell;
typedef struct Iterator Iterator;
typedef struct Collection Collection;
typedef struct { int (*has_next)(Iterator *); int (*get_next)(Iterator *); } IteratorVtable;
typedef struct {
  void (*add)(Collection *, int value);
  Iterator (*iterate)(Collection *);
  void (*destroy)(Collection *);
} CollectionVtable;
struct Collection { const CollectionVtable *vtable; };
typedef struct { Collection base; int *values, count, capacity; } ArrayList;
typedef struct { Collection base; Cell *first; } LinkedList;
typedef struct { Collection base; Cell *buckets[64]; } HashSet;
struct Iterator {
  const IteratorVtable *vtable;
  union { ArrayList *list; HashSet *set; Iterator *source; };
  Cell *current;
  int index;
  union { int limit, factor; };
};

static int has_next(Iterator *it) { return it->vtable->has_next(it); }
static int get_next(Iterator *it) { return it->vtable->get_next(it); }

static int has_next_in_array(Iterator *it) { return it->index < it->list->count; }
static int get_next_in_array(Iterator *it) { return it->list->values[it->index++]; }
static int has_next_in_list(Iterator *it) { return it->current != NULL; }
static int get_next_in_list(Iterator *it) {
  int value = it->current->value;
  it->current = it->current->next;
  return value;
}
static int has_next_in_set(Iterator *it) {
  while (!it->current && it->index < 64) it->current = it->set->buckets[it->index++];
  return it->current != NULL;
}
static int has_next_in_range(Iterator *it) { return it->index < it->limit; }
static int get_next_in_range(Iterator *it) { return it->index++; }
static int has_next_scaled(Iterator *it) { return has_next(it->source); }
static int get_next_scaled(Iterator *it) { return get_next(it->source) * it->factor % 1009; }

static const IteratorVtable ARRAY_ITERATOR = {has_next_in_array, get_next_in_array},
    LIST_ITERATOR = {has_next_in_list, get_next_in_list},
    SET_ITERATOR = {has_next_in_set, get_next_in_list},
    RANGE = {has_next_in_range, get_next_in_range}, SCALED = {has_next_scaled, get_next_scaled};

static void push_cell(Cell **first, int value) {
  Cell *c = malloc(sizeof *c);
  *c = (Cell){value, *first};
  *first = c;
}

static void free_cells(Cell *c) {
  for (Cell *next; c; c = next) {
    next = c->next;
    free(c);
  }
}

static void add_to_array(Collection *self, int value) {
  ArrayList *list = (ArrayList *)self;
  if (list->count == list->capacity) {
    list->capacity = list->capacity ? 2 * list->capacity : 4;
    list->values = realloc(list->values, list->capacity * sizeof *list->values);
  }
  list->values[list->count++] = value;
}
static Iterator iterate_array(Collection *self) {
  return (Iterator){&ARRAY_ITERATOR, .list = (ArrayList *)self};
}
static void destroy_array(Collection *self) {
  free(((ArrayList *)self)->values);
  free(self);
}

static void add_to_list(Collection *self, int value) { push_cell(&((LinkedList *)self)->first, value); }
static Iterator iterate_list(Collection *self) {
  return (Iterator){&LIST_ITERATOR, .current = ((LinkedList *)self)->first};
}
static void destroy_list(Collection *self) {
  free_cells(((LinkedList *)self)->first);
  free(self);
}

static void add_to_set(Collection *self, int value) {
  Cell **bucket = &((HashSet *)self)->buckets[value % 64], *c = *bucket;
  while (c && c->value != value) c = c->next;
  if (!c) push_cell(bucket, value);
}
static Iterator iterate_set(Collection *self) { return (Iterator){&SET_ITERATOR, .set = (HashSet *)self}; }
static void destroy_set(Collection *self) {
  for (int i = 0; i < 64; i++) free_cells(((HashSet *)self)->buckets[i]);
  free(self);
}

static Collection *make_collection(int kind) {
  static const CollectionVtable vtables[] = {{add_to_array, iterate_array, destroy_array},
                                             {add_to_list, iterate_list, destroy_list},
                                             {add_to_set, iterate_set, destroy_set}};
  static const size_t sizes[] = {sizeof(ArrayList), sizeof(LinkedList), sizeof(HashSet)};
  Collection *c = calloc(1, sizes[kind]);
  c->vtable = &vtables[kind];
  return c;
}

static Iterator iterate(Collection *c) { return c->vtable->iterate(c); }
static Iterator scale(Iterator *source) {
  return (Iterator){&SCALED, .source = source, .factor = 1 + pick(50)};
}

static void add_all(Collection *c, Iterator source) {
  while (has_next(&source)) c->vtable->add(c, get_next(&source));
}

static int compute_sum(Iterator it) {
  int sum = 0;
  while (has_next(&it)) sum += get_next(&it);
  return sum;
}

int main(void) {
  int element_count = readint(), iteration_count = readint(), checksum = 0;
  for (int iteration = 0; iteration < iteration_count; iteration++) {
    Collection *original = make_collection(pick(3)), *copy = make_collection(pick(3));
    Iterator source = {&RANGE, .limit = element_count};
    add_all(original, scale(&source));
    source = iterate(original);
    add_all(copy, scale(&source));
    checksum = mix(checksum, compute_sum(iterate(original)));
    checksum = mix(checksum, compute_sum(iterate(copy)));
    source = iterate(copy);
    checksum = mix(checksum, compute_sum(scale(&source)));
    original->vtable->destroy(original);
    copy->vtable->destroy(copy);
  }
  report("checksum", checksum);
  return 0;
}

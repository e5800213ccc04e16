/* C version of pipeline.tig; environments are on the stack.
   Input: item_count query_count */
#include "support.h"

typedef struct List { int head; struct List *tail; } List;
typedef struct { int (*code)(void *environment, int x); void *environment; } Unary;
typedef int Binary(void *environment, int a, int b);

static int apply(Unary f, int x) { return f.code(f.environment, x); }

/* Stores a new last cell in *link and returns the address of its tail. */
static List **append(List **link, int head) {
  List *cell = *link = malloc(sizeof *cell);
  *cell = (List){head, NULL};
  return &cell->tail;
}

static void free_list(List *items) {
  for (List *next; items; items = next) {
    next = items->tail;
    free(items);
  }
}

static List *tabulate(int first, int last, Unary f) {
  List *result = NULL, **link = &result;
  for (int i = first; i <= last; i++) link = append(link, apply(f, i));
  return result;
}

static List *map(Unary f, const List *items) {
  List *result = NULL, **link = &result;
  for (; items; items = items->tail) link = append(link, apply(f, items->head));
  return result;
}

static List *filter(Unary predicate, const List *items) {
  List *result = NULL, **link = &result;
  for (; items; items = items->tail)
    if (apply(predicate, items->head)) link = append(link, items->head);
  return result;
}

static int fold(Binary *f, void *environment, int accumulator, const List *items) {
  for (; items; items = items->tail) accumulator = f(environment, accumulator, items->head);
  return accumulator;
}

static int apply_composition(void *environment, int x) {
  Unary *functions = environment;
  return apply(functions[0], apply(functions[1], x));
}

static int add(void *offset, int x) { return x + *(int *)offset; }
static int multiply(void *factor, int x) { return x * *(int *)factor; }
static int pick_price(void *unused, int index) { return pick(1000) + index; }
static int is_above(void *threshold, int x) { return x > *(int *)threshold; }
static int apply_discount(void *unused, int x) { return x - x / 10; }
static int get_maximum(void *unused, int a, int b) { return a > b ? a : b; }

static int add_and_count(void *even_count, int sum, int x) {
  if (x % 2 == 0) ++*(int *)even_count;
  return sum + x;
}

int main(void) {
  int item_count = readint(), query_count = readint(), checksum = 0;
  List *prices = tabulate(1, item_count, (Unary){pick_price, NULL});
  for (int query = 0; query < query_count; query++) {
    int threshold = pick(2000), offset = pick(100), factor = 1 + pick(5), even_count = 0;
    Unary functions[] = {{add, &offset}, {multiply, &factor}};
    List *adjusted = map((Unary){apply_composition, functions}, prices);
    List *selected = filter((Unary){is_above, &threshold}, adjusted);
    List *discounted = map((Unary){apply_discount, NULL}, selected);
    int total = fold(add_and_count, &even_count, 0, discounted);
    int maximum = fold(get_maximum, NULL, 0, discounted);
    checksum = mix(mix(mix(checksum, total), maximum), even_count);
    free_list(adjusted);
    free_list(selected);
    free_list(discounted);
  }
  free_list(prices);
  report("checksum", checksum);
  return 0;
}

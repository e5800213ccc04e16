/* C version of lists.tig; lists are built by loops. Input: length rounds */
#include "support.h"

typedef struct List { int head; struct List *tail; } List;

static List *cons(int head, List *tail) {
  List *l = malloc(sizeof *l);
  *l = (List){head, tail};
  return l;
}

static void release(List *l) {
  for (List *next; l; l = next) {
    next = l->tail;
    free(l);
  }
}

static List *scramble(const List *l, int salt) {
  List *first = NULL, **end = &first;
  for (; l; l = l->tail, end = &(*end)->tail) *end = cons((l->head * 7 + salt) % 10007, NULL);
  return first;
}

static List *below(const List *l, int limit) {
  List *first = NULL, **end = &first;
  for (; l; l = l->tail)
    if (l->head < limit) {
      *end = cons(l->head, NULL);
      end = &(*end)->tail;
    }
  return first;
}

/* Copies front and takes back over. */
static List *append(const List *front, List *back) {
  List *first = back, **end = &first;
  for (; front; front = front->tail, end = &(*end)->tail) *end = cons(front->head, back);
  return first;
}

static List *reverse(const List *l) {
  List *done = NULL;
  for (; l; l = l->tail) done = cons(l->head, done);
  return done;
}

static int sum(const List *l) {
  int total = 0;
  for (; l; l = l->tail) total += l->head;
  return total;
}

static int last(const List *l) {
  while (l->tail) l = l->tail;
  return l->head;
}

int main(void) {
  int length = readint(), rounds = readint(), checksum = 0;
  List *numbers = NULL;
  for (int i = length; i > 0; i--) numbers = cons(i, numbers);
  for (int round = 1; round <= rounds; round++) {
    List *mapped = scramble(numbers, round), *small = below(mapped, 6000);
    List *joined = append(small, reverse(mapped));
    checksum = mix(mix(checksum, sum(joined)), last(joined));
    release(mapped);
    release(small);
    release(joined);
  }
  report("checksum", checksum);
  release(numbers);
  return 0;
}

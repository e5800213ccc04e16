/* C version of streams.tig; cells are reference-counted and contain their thunk.
   A function that takes a stream consumes one reference. Input: prime_count sample_count */
#include "support.h"

typedef struct { int (*code)(int environment, int x); int environment; } Unary;
typedef struct Stream Stream;
struct Stream {
  int reference_count, head;
  Stream *tail; /* NULL until it is forced */
  Stream *(*compute_tail)(Stream *);
  Stream *source;
  union {
    Unary function;
    struct { int (*combine)(int, int); Stream *second_source; };
  };
};

static Stream *compute_zip_tail(Stream *s);

static Stream *cons(int head, Stream *(*compute_tail)(Stream *), Stream *source) {
  Stream *s = malloc(sizeof *s);
  *s = (Stream){1, head, NULL, compute_tail, source};
  return s;
}

static void release(Stream *s) {
  while (s && --s->reference_count == 0) {
    if (!s->tail && s->compute_tail == compute_zip_tail) release(s->second_source);
    Stream *next = s->tail ? s->tail : s->source;
    free(s);
    s = next;
  }
}

static Stream *force_tail(Stream *s) {
  Stream *tail = s->tail ? s->tail : (s->tail = s->compute_tail(s));
  if (--s->reference_count == 0) free(s);
  else tail->reference_count++;
  return tail;
}

static Stream *count_from(int n);
static Stream *map(Unary f, Stream *s);
static Stream *filter(Unary predicate, Stream *s);
static Stream *zip(int (*f)(int, int), Stream *a, Stream *b);
static Stream *sieve(Stream *s);

static int is_coprime(int prime, int n) { return n % prime != 0; }
static int is_positive(int unused, int difference) { return difference > 0; }
static int get_sample(int unused, int n) { return n * 37 % 101; }
static int subtract(int a, int b) { return b - a; }

static Stream *compute_count_tail(Stream *s) { return count_from(s->head + 1); }
static Stream *compute_map_tail(Stream *s) { return map(s->function, force_tail(s->source)); }
static Stream *compute_filter_tail(Stream *s) { return filter(s->function, force_tail(s->source)); }
static Stream *compute_zip_tail(Stream *s) {
  Stream *a = force_tail(s->source);
  return zip(s->combine, a, force_tail(s->second_source));
}
static Stream *compute_sieve_tail(Stream *s) {
  return sieve(filter((Unary){is_coprime, s->head}, force_tail(s->source)));
}

static Stream *count_from(int n) { return cons(n, compute_count_tail, NULL); }

static Stream *map(Unary f, Stream *s) {
  Stream *result = cons(f.code(f.environment, s->head), compute_map_tail, s);
  result->function = f;
  return result;
}

static Stream *filter(Unary predicate, Stream *s) {
  while (!predicate.code(predicate.environment, s->head)) s = force_tail(s);
  Stream *result = cons(s->head, compute_filter_tail, s);
  result->function = predicate;
  return result;
}

static Stream *zip(int (*f)(int, int), Stream *a, Stream *b) {
  Stream *result = cons(f(a->head, b->head), compute_zip_tail, a);
  result->combine = f;
  result->second_source = b;
  return result;
}

static Stream *sieve(Stream *s) { return cons(s->head, compute_sieve_tail, s); }

static Stream *get_differences(Stream *s) {
  s->reference_count++;
  return zip(subtract, s, force_tail(s));
}

static int hash_prefix(Stream *s, int count) {
  int hash = 0;
  for (int i = 0; i < count; i++) {
    hash = mix(hash, s->head);
    s = force_tail(s);
  }
  release(s);
  return hash;
}

int main(void) {
  int prime_count = readint(), sample_count = readint();
  report("gaps", hash_prefix(get_differences(sieve(count_from(2))), prime_count));
  Stream *differences = get_differences(map((Unary){get_sample, 0}, count_from(0)));
  report("increases", hash_prefix(filter((Unary){is_positive, 0}, differences), sample_count));
  return 0;
}

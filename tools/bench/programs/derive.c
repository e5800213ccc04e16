/* C version of derive.tig; shared subtrees are reference-counted. Input: depth formulas */
#include "support.h"

enum { NUMBER, X, SUM, PRODUCT };
typedef struct Term { int owners, kind, value; struct Term *left, *right; } Term;

/* Takes a and b over. */
static Term *node(int kind, Term *a, Term *b) {
  Term *t = malloc(sizeof *t);
  *t = (Term){1, kind, 0, a, b};
  return t;
}

static Term *number(int n) {
  Term *t = node(NUMBER, NULL, NULL);
  t->value = n;
  return t;
}

static Term *share(Term *t) {
  t->owners++;
  return t;
}

static void release(Term *t) {
  if (--t->owners > 0) return;
  if (t->left) {
    release(t->left);
    release(t->right);
  }
  free(t);
}

static int is(const Term *t, int n) { return t->kind == NUMBER && t->value == n; }

static Term *random_term(int depth) {
  if (depth == 0) return pick(3) == 0 ? number(pick(5)) : node(X, NULL, NULL);
  int kind = SUM + pick(2);
  Term *left = random_term(depth - 1);
  return node(kind, left, random_term(depth - 1));
}

static Term *derive(Term *t) {
  switch (t->kind) {
    case NUMBER: return number(0);
    case X: return number(1);
    case SUM: return node(SUM, derive(t->left), derive(t->right));
    default:
      return node(SUM, node(PRODUCT, derive(t->left), share(t->right)),
                  node(PRODUCT, share(t->left), derive(t->right)));
  }
}

static int combine(int kind, int a, int b) { return (kind == SUM ? a + b : a * b) % 10007; }

static Term *simplify(Term *t) {
  if (!t->left) return share(t);
  Term *a = simplify(t->left), *b = simplify(t->right), *result;
  int neutral = t->kind == PRODUCT;
  if (a->kind == NUMBER && b->kind == NUMBER) result = number(combine(t->kind, a->value, b->value));
  else if (t->kind == PRODUCT && (is(a, 0) || is(b, 0))) result = number(0);
  else if (is(a, neutral)) result = share(b);
  else if (is(b, neutral)) result = share(a);
  else return node(t->kind, a, b);
  release(a);
  release(b);
  return result;
}

static int evaluate(const Term *t, int x) {
  if (t->kind == NUMBER) return t->value;
  if (t->kind == X) return x;
  return combine(t->kind, evaluate(t->left, x), evaluate(t->right, x));
}

int main(void) {
  int depth = readint(), formulas = readint(), checksum = 0;
  for (int i = 0; i < formulas; i++) {
    Term *t = random_term(depth);
    for (int order = 0; order < 3; order++) {
      Term *raw = derive(t);
      release(t);
      t = simplify(raw);
      release(raw);
    }
    checksum = mix(checksum, evaluate(t, 3));
    release(t);
  }
  report("checksum", checksum);
  return 0;
}

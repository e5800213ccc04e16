/* C version of interpreter.tig; each node points to a vtable. Input: limit */
#include "support.h"

typedef struct Node Node;
typedef struct {
  int (*evaluate)(const Node *, int *variables);  /* expressions */
  void (*execute)(const Node *, int *variables);  /* statements */
} Vtable;
struct Node { const Vtable *vtable; int operand; Node *left, *right; };

static int evaluate(const Node *n, int *v) { return n->vtable->evaluate(n, v); }
static void execute(const Node *n, int *v) { n->vtable->execute(n, v); }

static int evaluate_constant(const Node *n, int *v) { return n->operand; }
static int evaluate_variable(const Node *n, int *v) { return v[n->operand]; }
static int evaluate_sum(const Node *n, int *v) { return evaluate(n->left, v) + evaluate(n->right, v); }
static int evaluate_product(const Node *n, int *v) { return evaluate(n->left, v) * evaluate(n->right, v); }
static int evaluate_quotient(const Node *n, int *v) { return evaluate(n->left, v) / evaluate(n->right, v); }
static int evaluate_remainder(const Node *n, int *v) { return evaluate(n->left, v) % evaluate(n->right, v); }
static int evaluate_less(const Node *n, int *v) { return evaluate(n->left, v) < evaluate(n->right, v); }
static int evaluate_conjunction(const Node *n, int *v) { return evaluate(n->left, v) && evaluate(n->right, v); }

static void execute_assignment(const Node *n, int *v) { v[n->operand] = evaluate(n->left, v); }
static void execute_sequence(const Node *n, int *v) { execute(n->left, v); execute(n->right, v); }
static void execute_if(const Node *n, int *v) { if (evaluate(n->left, v)) execute(n->right, v); }
static void execute_while(const Node *n, int *v) { while (evaluate(n->left, v)) execute(n->right, v); }

static const Vtable CONSTANT = {evaluate_constant}, VARIABLE = {evaluate_variable},
    SUM = {evaluate_sum}, PRODUCT = {evaluate_product}, QUOTIENT = {evaluate_quotient},
    REMAINDER = {evaluate_remainder}, LESS = {evaluate_less}, CONJUNCTION = {evaluate_conjunction},
    ASSIGNMENT = {.execute = execute_assignment}, SEQUENCE = {.execute = execute_sequence},
    IF = {.execute = execute_if}, WHILE = {.execute = execute_while};

static Node *create_node(const Vtable *vtable, int operand, Node *left, Node *right) {
  Node *n = malloc(sizeof *n);
  *n = (Node){vtable, operand, left, right};
  return n;
}

static void free_tree(Node *n) {
  if (!n) return;
  free_tree(n->left);
  free_tree(n->right);
  free(n);
}

static Node *make_constant(int value) { return create_node(&CONSTANT, value, NULL, NULL); }
static Node *load(int index) { return create_node(&VARIABLE, index, NULL, NULL); }
static Node *apply(const Vtable *vtable, Node *a, Node *b) { return create_node(vtable, 0, a, b); }
static Node *assign(int index, Node *value) { return create_node(&ASSIGNMENT, index, value, NULL); }
static Node *join(Node *first, Node *second) { return apply(&SEQUENCE, first, second); }
static Node *increase(int index, Node *amount) { return assign(index, apply(&SUM, load(index), amount)); }

enum { N, DIVISOR, REST, PRIME_COUNT, DIGIT_SUM };

static Node *is_below_square(void) {
  return apply(&LESS, load(N), apply(&PRODUCT, load(DIVISOR), load(DIVISOR)));
}

int main(void) {
  Node *find_divisor =
      apply(&WHILE,
            apply(&CONJUNCTION, apply(&LESS, is_below_square(), make_constant(1)),
                  apply(&REMAINDER, load(N), load(DIVISOR))),
            increase(DIVISOR, make_constant(1)));
  Node *count_prime = apply(&IF, is_below_square(), increase(PRIME_COUNT, make_constant(1)));
  Node *sum_digits =
      apply(&WHILE, load(REST),
            join(increase(DIGIT_SUM, apply(&REMAINDER, load(REST), make_constant(10))),
                 assign(REST, apply(&QUOTIENT, load(REST), make_constant(10)))));
  Node *program =
      apply(&WHILE, apply(&LESS, load(N), make_constant(readint())),
            join(join(assign(DIVISOR, make_constant(2)), join(find_divisor, count_prime)),
                 join(assign(REST, load(N)), join(sum_digits, increase(N, make_constant(1))))));
  int variables[5] = {[N] = 2};
  execute(program, variables);
  free_tree(program);
  report("primes", variables[PRIME_COUNT]);
  report("digits", variables[DIGIT_SUM]);
  return 0;
}

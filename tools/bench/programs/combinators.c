/* C version of combinators.tig; results are returned by value.
   Input: text_count iteration_count */
#include "support.h"

typedef struct { int value, position; } Result; /* position < 0 if the parser fails */
typedef struct Parser Parser;
struct Parser {
  Result (*code)(const Parser *, const char *text, int position);
  const Parser *first, *second;
  union {
    int (*predicate)(int environment, int c);
    int (*transform)(int);
    int (*combine)(int, int);
  };
  int environment;
  Parser *next_allocated;
};

static const Result FAILURE = {0, -1};
static Parser *allocated_parsers;

static Parser *create_parser(Parser fields) {
  Parser *p = malloc(sizeof *p);
  *p = fields;
  p->next_allocated = allocated_parsers;
  return allocated_parsers = p;
}

static Result parse(const Parser *p, const char *text, int position) {
  return p->code(p, text, position);
}

static Result parse_match(const Parser *p, const char *text, int position) {
  int c = text[position];
  return p->predicate(p->environment, c) ? (Result){c, position + 1} : FAILURE;
}

static Result parse_map(const Parser *p, const char *text, int position) {
  Result r = parse(p->first, text, position);
  return r.position < 0 ? FAILURE : (Result){p->transform(r.value), r.position};
}

static Result parse_choice(const Parser *p, const char *text, int position) {
  Result r = parse(p->first, text, position);
  return r.position >= 0 ? r : parse(p->second, text, position);
}

static Result parse_join(const Parser *p, const char *text, int position) {
  Result a = parse(p->first, text, position);
  if (a.position < 0) return FAILURE;
  Result b = parse(p->second, text, a.position);
  return b.position < 0 ? FAILURE : (Result){p->combine(a.value, b.value), b.position};
}

static Result parse_fold(const Parser *p, const char *text, int position) {
  Result total = parse(p->first, text, position);
  while (total.position >= 0) {
    Result next = parse(p->second, text, total.position);
    if (next.position < 0) break;
    total = (Result){p->combine(total.value, next.value), next.position};
  }
  return total;
}

static Result parse_nested(const Parser *p, const char *text, int position) {
  return parse(p->first, text, position);
}

static int is_equal(int code, int c) { return c == code; }
static int is_digit(int unused, int c) { return c >= '0' && c <= '9'; }
static int get_digit_value(int c) { return c - '0'; }
static int negate(int x) { return -x; }
static int get_first(int a, int b) { return a; }
static int get_second(int a, int b) { return b; }
static int append_digit(int a, int b) { return a * 10 + b; }
static int multiply(int a, int b) { return a * b % 10007; }
static int add(int a, int b) { return (a + b) % 10007; }

static Parser *match_if(int (*predicate)(int, int), int environment) {
  return create_parser((Parser){parse_match, .predicate = predicate, .environment = environment});
}
static Parser *map(Parser *operand, int (*f)(int)) {
  return create_parser((Parser){parse_map, operand, .transform = f});
}
static Parser *choose(Parser *first, Parser *second) {
  return create_parser((Parser){parse_choice, first, second});
}
static Parser *join(Parser *first, Parser *second, int (*combine)(int, int)) {
  return create_parser((Parser){parse_join, first, second, .combine = combine});
}
static Parser *fold(Parser *first, Parser *rest, int (*combine)(int, int)) {
  return create_parser((Parser){parse_fold, first, rest, .combine = combine});
}
static Parser *skip_prefix(char prefix, Parser *operand) {
  return join(match_if(is_equal, prefix), operand, get_second);
}

static void generate(FILE *output, int depth) {
  if (depth == 0) {
    fprintf(output, "%d", pick(10000));
    return;
  }
  int kind = pick(4);
  if (kind == 3) fputc('(', output);
  generate(output, depth - 1);
  fputc("+-*)"[kind], output);
  if (kind != 3) generate(output, depth - 1);
}

int main(void) {
  Parser *digit = map(match_if(is_digit, 0), get_digit_value);
  Parser *number = fold(digit, digit, append_digit);
  Parser *nested = create_parser((Parser){parse_nested});
  Parser *factor = choose(number, join(skip_prefix('(', nested), match_if(is_equal, ')'), get_first));
  Parser *term = fold(factor, skip_prefix('*', factor), multiply);
  Parser *signed_term = choose(skip_prefix('+', term), map(skip_prefix('-', term), negate));
  Parser *expression = fold(term, signed_term, add);
  nested->first = expression;

  int text_count = readint(), iteration_count = readint(), checksum = 0;
  char **texts = malloc(text_count * sizeof *texts);
  for (int i = 0; i < text_count; i++) {
    size_t size;
    FILE *output = open_memstream(&texts[i], &size);
    generate(output, 7);
    fclose(output);
  }
  for (int iteration = 0; iteration < iteration_count; iteration++)
    for (int i = 0; i < text_count; i++) {
      Result r = parse(expression, texts[i], 0);
      checksum = mix(mix(checksum, r.value), r.position);
    }
  for (int i = 0; i < text_count; i++) free(texts[i]);
  free(texts);
  for (Parser *p = allocated_parsers, *next; p; p = next) {
    next = p->next_allocated;
    free(p);
  }
  report("checksum", checksum);
  return 0;
}

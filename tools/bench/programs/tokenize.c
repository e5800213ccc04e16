/* C version of tokenize.tig; a token points into the source. Input: lines passes */
#include "support.h"

enum { END, KEYWORD, NAME, NUMBER, QUOTED, SYMBOL };
enum { LONGEST_FRAGMENT = 64 };
typedef struct { int kind, length; const char *text; } Token;

static const char *const fragments[] = {
    "if count <= 100 then total := total + count\n",
    "while remaining > 0 do step(remaining, 42)\n",
    "  # a remark that the tokenizer skips\n",
    "let var greeting := \"hello, world\" in show(greeting) end\n",
    "function area(width, height) = width * height / 65536\n",
    "else grid[row2][column2] := 7\n"};

static int is_letter(char c) { return c >= 'a' && c <= 'z'; }
static int is_digit(char c) { return c >= '0' && c <= '9'; }

static int is_keyword(const char *text, size_t length) {
  static const char *const keywords[] = {"if",  "then", "else", "while", "do",
                                         "let", "var",  "in",   "end",   "function"};
  for (int i = 0; i < 10; i++)
    if (strlen(keywords[i]) == length && memcmp(keywords[i], text, length) == 0) return 1;
  return 0;
}

static Token next(const char *p) {
  for (;;) {
    if (*p == ' ' || *p == '\n') p++;
    else if (*p == '#') p = strchr(p, '\n');
    else break;
  }
  const char *start = p;
  int kind;
  if (!*p) {
    kind = END;
  } else if (is_letter(*p)) {
    while (is_letter(*p) || is_digit(*p)) p++;
    kind = is_keyword(start, p - start) ? KEYWORD : NAME;
  } else if (is_digit(*p)) {
    while (is_digit(*p)) p++;
    kind = NUMBER;
  } else if (*p == '"') {
    p = strchr(p + 1, '"') + 1;
    kind = QUOTED;
  } else {
    if (*++p == '=') p++;
    kind = SYMBOL;
  }
  return (Token){kind, p - start, start};
}

int main(void) {
  int lines = readint(), passes = readint(), tokens = 0, checksum = 0;
  char *source = calloc(lines + 1, LONGEST_FRAGMENT), *end = source;
  for (int i = 0; i < lines; i++) end = stpcpy(end, fragments[pick(6)]);
  for (int pass = 0; pass < passes; pass++)
    for (Token t = next(source); t.kind != END; t = next(t.text + t.length)) {
      tokens++;
      checksum = mix(checksum, t.kind * t.length + t.text[0]);
    }
  report("tokens", tokens);
  report("checksum", checksum);
  free(source);
  return 0;
}

"""Generates a Tiger program and an equivalent C program, for comparing compile times.

Each function has the body that the workload selects, and calls an earlier function. The arguments
depend on the input, so an optimiser cannot eliminate any call."""

from pathlib import Path

LinePair = tuple[str, str]  # A Tiger line and the equivalent C line.

# The C library functions are declared here so that Clang parses no headers.
PROLOGUE: list[LinePair] = [
    ("let", "int getchar(void), printf(const char *, ...), asprintf(char **, const char *, ...);"),
    ("", "int strcmp(const char *, const char *); unsigned long strlen(const char *);"),
    ("", "void *malloc(unsigned long), *calloc(unsigned long, unsigned long), free(void *);"),
    ("type list = {head: int, name: string, tail: list}",
     "typedef struct List { int head; const char *name; struct List *tail; } List;"),
    ("", "static List *cons(int head, const char *name, List *tail) {"),
    ("", "  List *l = malloc(sizeof *l); *l = (List){head, name, tail}; return l; }"),
    ("", "static char *concat(const char *a, const char *b) {"),
    ("", '  char *joined; asprintf(&joined, "%s%s", a, b); return joined; }'),
    ("type ints = array of int var table := ints[512] of 0", "static int table[512];"),
    ("var total := 0", "static int total;"),
]

# Format strings, in which {a}, {b} and {c} are pseudorandom constants and {product} is a * b.
WORKLOAD_BODIES: dict[str, list[LinePair]] = {
    "arithmetic": [
        ("  in for i := 1 to n do", "  for (int i = 1; i <= n; i++) {{"),
        ("       (if v > {c} & i < {b} then v := v - v / {a}",
         "    if (v > {c} && i < {b}) v = v - v / {a};"),
        ("        else v := v + i * {b};", "    else v = v + i * {b};"),
        ("        total := (total + v) / {c});", "    total = (total + v) / {c}; }}"),
    ],
    "arrays": [
        ("      var row := ints[n + {a}] of 0", "  int *row = calloc(n + {a}, sizeof(int));"),
        ("  in for i := 0 to n do row[i] := i * {b};",
         "  for (int i = 0; i <= n; i++) row[i] = i * {b};"),
        ("     for i := 1 to n do v := v + row[i] * row[i - 1];",
         "  for (int i = 1; i <= n; i++) v = v + row[i] * row[i - 1];"),
        ("     total := (total + v) / {c};", "  total = (total + v) / {c}; free(row);"),
    ],
    "lists": [
        ('      var p := list{{head = n * {a}, name = "", tail = l}}',
         '  List *p = cons(n * {a}, "", l);'),
        ("  in while p <> nil do", "  while (p) {{"),
        ("       (if p.head > {b} then v := p.head", "    if (p->head > {b}) v = p->head;"),
        ("        else p.head := p.head + {c};", "    else p->head = p->head + {c};"),
        ("        p := p.tail);", "    p = p->tail; }}"),
        ('     l.tail := list{{head = v, name = "", tail = nil}};', '  l->tail = cons(v, "", 0);'),
    ],
    "mixed": [
        ("  in for i := 0 to n do", "  for (int i = 0; i <= n; i++) {{"),
        ("       (if table[i] > {c} & v < {product} then v := v + table[i] / {b}",
         "    if (table[i] > {c} && v < {product}) v = v + table[i] / {b};"),
        ("        else v := v / 2 + i * {c};", "    else v = v / 2 + i * {c};"),
        ("        table[i] := v / {a});", "    table[i] = v / {a}; }}"),
        ("     l.head := (l.head + v) / 2;", "  l->head = (l->head + v) / 2;"),
    ],
    "strings": [
        ("      var s := l.name", "  const char *s = l->name;"),
        ('  in if s = "key{a}" then print("found")',
         '  if (!strcmp(s, "key{a}")) printf("found");'),
        ('     else if s < "m{b}" then l.name := concat("z{c}", s)',
         '  else if (strcmp(s, "m{b}") < 0) l->name = concat("z{c}", s);'),
        ("     else print_int(v);", '  else printf("%d", v);'),
        ("     v := v + size(s);", "  v = v + strlen(s);"),
    ],
}


class LinearCongruentialGenerator:
    """Unlike the `random` module, generates the same sequence in every Python version."""

    def __init__(self) -> None:
        self.state = 0

    def generate_int_below(self, bound: int) -> int:
        self.state = (self.state * 1597 + 51749) % 1048583
        return self.state % bound


def generate_function(
    workload: str, index: int, generator: LinearCongruentialGenerator
) -> list[LinePair]:
    a, b, c = (2 + generator.generate_int_below(90) for _ in range(3))
    constants = {"a": a, "b": b, "c": c, "product": a * b}
    call = f"f{generator.generate_int_below(index)}(l, v, n - 1)" if index else "v"
    return [
        (f"function f{index}(l: list, x: int, n: int): int =",
         f"static int f{index}(List *l, int x, int n) {{"),
        (f"  let var v := x / {a} + {b}", f"  int v = x / {a} + {b};"),
        *((tiger_line.format_map(constants), c_line.format_map(constants))
          for tiger_line, c_line in WORKLOAD_BODIES[workload]),
        (f"     if n > 0 then v / {c} + {call} else v", f"  return n > 0 ? v / {c} + {call} : v;"),
        ("  end", "}"),
    ]


def write_equivalent_programs(
    workload: str, line_count: int, tiger_path: Path, is_hot: bool = False
) -> None:
    """Writes about `line_count` lines to `tiger_path`, and to the same path with the suffix .c.
    If `is_hot`, the calls are in a loop over the input, so no execution count has a bound."""
    generator = LinearCongruentialGenerator()
    lines = list(PROLOGUE)
    function_count = 0
    while len(lines) + function_count < line_count:  # Each function adds one line to main.
        lines += generate_function(workload, function_count, generator)
        function_count += 1
    lines += [
        ('var l := list{head = 0, name = "a", tail = nil}',
         'int main(void) { List *l = cons(0, "a", 0);'),
        ("var n := ord(getchar()) + 8 var x := 0 in", "int n = getchar() + 8, x = 0;"),
        *[('while getchar() <> "" do (', "while (getchar() >= 0) {")] * is_hot,
        *((f"  x := f{index}(l, x, n) / 4;", f"  x = f{index}(l, x, n) / 4;")
          for index in range(function_count)),
        *[("());", "}")] * is_hot,
        ('  println("{}", x + total + l.head) end', '  printf("%d\\n", x + total + l->head); }'),
    ]
    tiger_path.write_text("".join(f"{tiger_line}\n" for tiger_line, _ in lines))
    tiger_path.with_suffix(".c").write_text("".join(f"{c_line}\n" for _, c_line in lines))

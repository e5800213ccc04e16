"""Generates Tiger programs that repeat one construct `count` times, for measuring complexity.

Every value depends on the input and affects the output, so an optimiser cannot eliminate it."""

from collections.abc import Callable, Iterator


def generate_statements(count: int) -> Iterator[str]:
    yield "type ints = array of int var a := ints[y + 65] of x in"
    for i in range(count):
        yield (f"x := x * {i % 89 + 2} + a[{i % 61}];",
               f"if x > y then y := y + x / {i % 97 + 2};",
               f"a[{i % 59}] := x - y;")[i % 3]


def generate_else_if_chain(count: int) -> Iterator[str]:
    yield "in"
    for i in range(count):
        yield f"if x = {3 * i} then y := y * {i % 97 + 2} + {i} else"
    yield "y := 0;"


def generate_types(count: int) -> Iterator[str]:
    yield "type t0 = {value: int}"
    for i in range(1, count + 1):
        yield f"type t{i} = {{value: int, previous: t{i - 1}}}"
    yield "var r0 := t0{value = x}"
    for i in range(1, count + 1):
        yield f"var r{i} := t{i}{{value = x + {i}, previous = r{i - 1}}}"
    yield f"type records = array of t{count} var elements := records[y + 2] of r{count}"
    yield "in y := elements[x + 1].previous.value;"


def generate_sum(count: int) -> Iterator[str]:
    yield "in y := y"
    for i in range(count):
        yield f"+ x / {i + 2}"
    yield ";"


def generate_nested_lets(count: int) -> Iterator[str]:
    yield "var v0 := x in"
    for i in range(1, count + 1):
        yield f"let var v{i} := v{i - 1} / 3 + y * {i} in"
    yield f"y := v{count}"
    yield from ["end"] * count
    yield ";"


def generate_call_chain(count: int) -> Iterator[str]:
    yield "function f0(a: int): int = a * 3 + x"
    for i in range(1, count + 1):
        yield f"function f{i}(a: int): int = f{i - 1}(a + {i}) * 3"
    yield f'in while getchar() <> "" do y := f{count}(y);'


def generate_sequential_loops(count: int) -> Iterator[str]:
    yield "in"
    yield from ["for i := x to y do x := x + i; y := y + x;"] * count


def generate_nested_loops(count: int) -> Iterator[str]:
    yield "in"
    yield from ["while x < y do (x := x + 1; if x = 77 then break;"] * count
    yield "x := x + 1" + ")" * count + ";"


def generate_dependent_loops(count: int) -> Iterator[str]:
    yield "var i0 := x var n := y in"
    for i in range(1, count + 1):
        yield f"for i{i} := i{i - 1} + 1 to n do"
    yield "y := y + 1;"


def generate_long_loop_body(count: int) -> Iterator[str]:
    yield "in for i := 1 to x do ("
    yield from ["x := x - y / 16; y := y + x / 16;"] * count
    yield "());"


CONSTRUCT_GENERATORS: dict[str, Callable[[int], Iterator[str]]] = {
    "statements": generate_statements,
    "else-if": generate_else_if_chain,
    "types": generate_types,
    "sum": generate_sum,
    "lets": generate_nested_lets,
    "call-chain": generate_call_chain,
    "sequential-loops": generate_sequential_loops,
    "nested-loops": generate_nested_loops,
    "dependent-loops": generate_dependent_loops,
    "loop-body": generate_long_loop_body,
}


def generate_program(construct: str, count: int) -> str:
    return "\n".join(["let var x := ord(getchar()) var y := ord(getchar())",
                      *CONSTRUCT_GENERATORS[construct](count),
                      'println("{} {}", x, y) end\n'])

// Rules for the workloads of bounded programs that allocate closures, captured variables and
// objects. Each allocates several times the heap limit; see BoundedRules.cpp.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getBoundedClosureRules() {
  static constexpr Production rules[] = {
      {"boundedProgram", 6, R"(/* Runs within TIGER_MAX_HEAP=1M from -O0 on. */
`firstWorkload: $closureWorkload`$boundedBody)"},
      {"secondWorkload", 20, "$closureWorkload"},
      {"workloadContext", 2, R"(let var @runWorkload := function () =
  $workload
in @runWorkload() end)"},
      {"workloadContext", 2, R"(let class @Runner { method run() =
  $workload }
  var @runner := new @Runner
in @runner.run() end)"},

      // A lazy stream, of which only the current cell is live.
      {"closureWorkload", 6, R"(let type unary = int -> int
  $streamDeclaration
  function countFrom(n: int): stream = cons(n, function (): stream = countFrom(n + 1))
  function map(f: unary, s: stream): stream =
    cons(f(s.head), function (): stream = map(f, getTail(s)))
  function filter(f: unary, s: stream): stream =
    if f(s.head) then cons(s.head, function (): stream = filter(f, getTail(s)))
    else filter(f, getTail(s))
  function add(a: stream, b: stream): stream =
    cons(a.head + b.head, function (): stream = add(getTail(a), getTail(b)))
  var offset := zero + 3
  var cursor := $lazyStream
in for i := 1 to $closureCount do (hashInt(cursor.head); cursor := getTail(cursor)) end)"},
      {"streamDeclaration", 1, R"(type stream = {head: int, tail: thunk}  type thunk = () -> stream
function cons(head: int, tail: thunk): stream = stream{head = head, tail = tail}
function getTail(s: stream): stream = s.tail())"},
      // The tail is memoized in a captured variable, or in an attribute.
      {"streamDeclaration", 1, R"(type stream = {head: int, tail: thunk}  type thunk = () -> stream
function cons(head: int, compute: thunk): stream = let var memo: stream := nil
  in stream{head = head, tail = function (): stream = (if memo = nil then memo := compute(); memo)} end
function getTail(s: stream): stream = s.tail())"},
      {"streamDeclaration", 1, R"(type thunk = () -> stream
class stream { var head := 0 var memo: stream := nil var compute := function (): stream = nil
  method force(): stream = (if memo = nil then memo := compute(); memo) }
function cons(head: int, compute: thunk): stream =
  let var s := new stream in s.head := head; s.compute := compute; s end
function getTail(s: stream): stream = s.force())"},
      {"lazyStream", 5, "countFrom(offset)"},
      {"lazyStream", 2, "map(function (a: int): int = a + offset, $lazyStream)"},
      {"lazyStream", 2, "filter(function (a: int): int = mod(a, offset), countFrom(1))"},
      {"lazyStream", 1, "let var s := $lazyStream in add(s, getTail(s)) end"},
      {"closureCount", 1, "60000"},
      {"closureCount", 1, "zero + 60000"},

      // Each closure or object replaces an older one in a window.
      {"closureWorkload", 3, R"(let type unary = int -> int  type unaries = array of unary
  var windowSize := $windowSize var window := unaries[windowSize] of not
in for i := 1 to $closureCount do
  let var data := ints[5] of i var total := window[mod(i, windowSize)](i)
  in hashInt(total); window[mod(i, windowSize)] := $windowClosure end end)"},
      {"windowClosure", 1, "function (a: int): int = a + data[4] + i"},
      {"windowClosure", 1,
       "function (a: int): int = (total := total + a; data := ints[2] of a; total)"},
      {"windowClosure", 1,
       R"(let function even(a: int): int = if mod(a, 4) then odd(a - 1) else data[0]
  function odd(a: int): int = even(a) + total in odd end)"},
      // The closure and its variable form a cycle.
      {"windowClosure", 1, R"(let var f := not
in f := (function (a: int): int = if a > 0 then f(0) + 1 else data[1]); f end)"},
      {"closureWorkload", 3, R"(let class Entry { var key := 0 method get(): int = key }
  type entries = array of Entry
  var windowSize := $windowSize var window := entries[windowSize] of new Entry
in for i := 1 to $closureCount do
  let var data := ints[5] of i
    class Local extends Entry { var text := format("entry {}", i) var cycle: Entry := nil
      method get(): int = (cycle := self; key + size(text) + data[4]) }
  in hashInt(window[mod(i, windowSize)].get());
    window[mod(i, windowSize)] := (if mod(i, 5) then new Local else new Entry) end end)"},

      // A closure retains only the variables that it can use, so neither `large` nor `previous`.
      {"closureWorkload", 2, R"(let type unary = int -> int  type unaries = array of unary
  function makeClosure(key: int): unary =
    let var large := ints[10000] of key var first := $readLargeArray
    in function (a: int): int = (first := first + a; first + key) end
  var retained := unaries[100] of not
in for i := 0 to 99 do retained[i] := makeClosure(i);
  for i := 0 to 99 do hashInt(retained[i](i)) end)"},
      {"readLargeArray", 1, "large[zero]"},
      {"readLargeArray", 1, "let function read(i: int): int = large[i] in read(zero) end"},
      {"readLargeArray", 1, "let var read := function (i: int): int = large[i] in read(zero) end"},
      {"closureWorkload", 1, R"(let type unary = int -> int
  function replace(previous: unary, key: int): unary =
    let var result := previous(key) in function (a: int): int = a + result end
  var current := not
in for i := 1 to 3 * ($closureCount) do current := replace(current, i);
  hashInt(current(1)) end)"},
  };
  return rules;
}

} // namespace dtiger

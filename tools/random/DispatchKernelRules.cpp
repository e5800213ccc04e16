// Rules for the kernels that test speculation out of a dispatch case. The targets of a call have
// objects, environments and frames of different layouts, or read variables that are not yet or no
// longer in scope. The call is inlined into a loop that Tiger's passes hoist loads out of.
//
//   stateDeclaration  declares variables or attributes, and adds rules to `stateRead`
//   stateRead         an int that a target computes from its state and its parameter `i`, 0..39
//   targetCall        calls the target with the argument `i`
//   dispatchLoop      an int: a loop over `i` from 0 to `count - 1` that contains a `targetCall`
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getDispatchKernelRules() {
  static constexpr Production rules[] = {
      {"kernelTest", 12, "let $dispatchDeclaration\nin $dispatchKernel end"},
      {"dispatchDeclaration", 1, R"(type unary = int -> int  type rows = array of ints
  type holder = {items: ints, key: int}  var weights := ints[zero + 40] of 1
  var grid := rows[zero + 40] of weights)"},

      {"stateDeclaration", 3, "var @x := checksum var @y := zero + 12345`stateRead: @x + @y + i`"},
      {"stateDeclaration", 5, "var @a := ints[zero + 40] of checksum`stateRead: @a[i]`"},
      {"stateDeclaration", 2, R"(var @x := zero + 77777 var @a := ints[zero + 41] of 2
`stateRead: @a[i + 1] - @x`)"},
      {"stateDeclaration", 2, R"(var @m := rows[zero + 40] of ints[zero + 40] of 3
`stateRead: @m[zero + 1][i]``stateRead: @m[i][zero + 2]`)"},
      {"stateDeclaration", 2, R"(var @h := holder{items = ints[zero + 40] of 4, key = 9}
`stateRead: @h.items[i]``stateRead: @h.key + i`)"},
      {"stateDeclaration", 2, "var @c := cell{value = zero + 54321}`stateRead: @c.value + i`"},
      {"stateDeclaration", 1, R"(var @s := format("{}", checksum)`stateRead: size(@s) + i`)"},

      // `sum` is recursive, so that it is not inlined where its target is known.
      {"sumBody", 1, R"(let var total := $dispatchLoop
  in if count > 1000 then sum(target, count - 1) - sum(target, count - 2) else total end)"},
      {"dispatchLoop", 5, R"(let var t := 0
  in for i := 0 to count - 1 do t := t + weights[i] + $targetCall; t end)"},
      {"dispatchLoop", 2, R"(let var t := 0
  in for i := 0 to count - 1 do if weights[i] $comparison 1 then t := t * 3 + $targetCall; t end)"},
      {"dispatchLoop", 2, R"(let var i := 0
  in while i < count & weights[i] > 0 & $targetCall <> 5 do i := i + 1; i end)"},
      {"dispatchLoop", 1, R"(let var sums := ints[count] of 0
  in for j := 0 to count - 1 do let var t := 0
    in for i := 0 to count - 1 do t := t + grid[i][j] * $targetCall; sums[j] := t end;
    sums[count - 1] end)"},
      {"hashSum", 1, "hashInt(sum($targetValue, zero + 40))"},
      {"stateClosure", 1, "let $stateDeclaration\nin function (i: int): int = $stateRead end"},
      {"stateClassDeclaration", 1, R"(class @C extends Source { #($stateDeclaration
  method get(i: int): int = $stateRead#) }`targetValue: new @C`)"},
      {"stateFunctionDeclaration", 1, R"($stateDeclaration
function @f(i: int): int = $stateRead`targetValue: @f`)"},

      // Classes with different attributes.
      {"dispatchKernel", 4, R"(let class Source { method get(i: int): int = i }
  type sources = array of Source
  $stateClassDeclaration
  $stateClassDeclaration
  $stateClassDeclaration
  function sum(target: Source, count: int): int = #(`targetCall: target.get(i)`$sumBody#)
  var all := sources[zero + 4] of new Source
in all[1] := $targetValue; all[2] := $targetValue; all[3] := $targetValue;
  for k := 0 to zero + 3 do println("{}", sum(all[k], zero + 40)) end)"},
      // Environments with different layouts.
      {"dispatchKernel", 4, R"(let type unaries = array of unary
  function sum(target: unary, count: int): int = #(`targetCall: target(i)`$sumBody#)
  function create(kind: int): unary = if kind = 0 then $stateClosure
    else if kind = 1 then $stateClosure else $stateClosure
  var all := unaries[zero + 3] of create(zero)
in for k := 1 to zero + 2 do all[k] := create(k);
  for k := 0 to zero + 2 do println("{}", sum(all[k], zero + 40)) end)"},
      // Frames with different layouts. The loop is nested in one of their functions.
      {"dispatchKernel", 4, R"(let function outer(other: unary, depth: int): int =
    #(let $stateDeclaration
      function sum(target: unary, count: int): int = #(`targetCall: target(i)`$sumBody#)
      var first := sum(other, zero + 40)
      $stateFunctionDeclaration
    in first + sum(if depth = 1 then other else $targetValue, zero + 40) +
      (if depth > 0 then inner($targetValue, depth - 1) else 0) end#)
  function inner(other: unary, depth: int): int =
    #(let $stateFunctionDeclaration
    in outer(if depth = 0 then other else $targetValue, depth) + 1 end#)
in println("{}", outer(not, zero + 3)) end)"},
      // A dispatch before and after the scope of a variable that one of its targets reads.
      {"dispatchKernel", 4, R"(let
  function sum(target: unary, count: int): int = #(`targetCall: target(i)`$sumBody#)
  #(`targetValue: (if zero then not else function (i: int): int = i * 3)`
in $hashSum;
  #(let $stateFunctionDeclaration
  in hashInt(sum(if zero then not else $targetValue, zero + 40)) end#);
  $hashSum#); println("{}", checksum) end)"},
      // The case of `add` is inlined where the link is known to be a frame of another layout.
      {"dispatchKernel", 4, R"(let
  function repeat(target: unary, count: int) = for i := 0 to count - 1 do hashInt(target(i))
  function first(count: int): int = #(let $counterDeclaration
    function add(i: int): int = ($counterUpdate; i) in repeat(add, count); $counterValue end#)
  function second(count: int): int = #(let $counterDeclaration
    function up(i: int): int = if i <= 0 then 1 else (up(i - 1); $counterUpdate; i)
    function down(i: int): int = if i <= 0 then 2 else (down(i - 2); $counterUpdate; 3)
    in for round := 0 to zero + 1 do repeat(if count = 77 then down else up, count);
      $counterValue end#)
in println("{} {}", first(zero + 5), second(zero + 6)) end)"},
      {"counterDeclaration", 3, "var @x := 1`counterValue: @x``counterUpdate: @x := @x * 3 + i`"},
      {"counterDeclaration", 1, R"(var @x := 1 var @y := 2`counterValue: @x - @y`
`counterUpdate: (@x := @x + @y; @y := @y + i)`)"},
      {"dispatchKernel", 1, "$guardedCallKernel"},
      {"lastKernelTest", 1, "let $dispatchDeclaration\nin $guardedCallKernel end"},
      // A call that is guarded by a nil test, and may have only one target.
      {"guardedCallKernel", 1, R"(let class Source { method get(i: int): int = i }
  function sum(target: Source, count: int): int =
    #(`targetCall: (if target = nil then 1 else target.get(i))`$sumBody#)
  var first := sum($earlyTarget, zero + 40)
  $stateDeclaration
  class Reader extends Source { method get(i: int): int = $stateRead }
in println("{} {}", first, sum(new Reader, zero + 40)) end)"},
      {"earlyTarget", 3, "nil"},
      {"earlyTarget", 1, "new Source"},
  };
  return rules;
}

} // namespace dtiger

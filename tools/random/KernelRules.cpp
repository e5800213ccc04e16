// Rules for kernel programs: sequences of small loops over int arrays, without calls or allocations
// in their bodies. LLVM vectorises, versions or replaces a loop only if no run-time check remains
// in it, and executes the vector body only if the trip count exceeds the vector width. So most
// arrays have a constant length, and most trip counts are large and unknown at compile time.
//
// The nonterminals guarantee these ranges, which keep every access in bounds:
//
//   array                  an int array of 520 elements
//   subscript              0..519
//   counter                0..255, derived from an induction variable
//   tripCount, start       0..130 and 0..120
//   modulus                2..256
//   invariant, operand     any int; `invariant` is loop-invariant
//   element                an element of a sourceArray; a targetElement is one of a targetArray
//
// The size budget of a kernel program is unlimited. Its expansion terminates because the weights
// make each recursive nonterminal produce less than one copy of itself on average.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getKernelRules() {
  static constexpr Production rules[] = {
      // The array helpers are recursive so that they are not inlined: a copy of their loop in each
      // kernel would take most of the compile time. The variables of the last kernel are in scope
      // until
      // the program ends, so its closures and classes read them from the main frame.
      {"kernelProgram", 1, R"(let $commonDeclaration
  function rem(a: int, b: int): int = a - a / b * b
  function fillInts(a: ints, length: int, seed: int): int = if length = 0 then seed else
    let var state := fillInts(a, length - 1, seed) * 1103515245 + 12345
    in a[length - 1] := mod(state / 65536, 256); state end
  function hashInts(a: ints, length: int) =
    if length > 0 then (hashInts(a, length - 1); hashInt(a[length - 1]))
  var indices := ints[520] of 0
  type cell = {value: int}  type cells = array of cell
  var firstCell := cell{value = 0}  var secondCell := cell{value = 5}
  var escapedCells := cells[zero + 2] of firstCell
in
  fillInts(indices, 520, 1); escapedCells[1] := secondCell;
  $kernelTest;
  $kernelTest;
  $kernelTest;
  $kernelTest;
  $kernelTest;
  $kernelTest;
  println("{} {}", firstCell.value, escapedCells[zero + 1].value);
  $lastKernelTest
end
)"},
      {"lastKernelTest", 4, "$kernelTest"},
      {"kernelTest", 16, R"(let var @a := ints[$arrayLength] of 0 var @b := ints[$arrayLength] of 0
  `array sourceArray: @b``array targetArray: @a`var @c := $thirdArray`array sourceArray: @c`
  $accumulatorDeclaration$subscriptDeclaration$overlapDeclaration
in fillInts(@a, 520, checksum); fillInts(@b, 520, 7);
  $kernel;
  hashInts(@a, 520); hashInts(@b, 520); hashInts(@c, 520); $hashAccumulators;
  println("{}", checksum) end)"},
      // tiger-hoist-checks compares `j` with the length of the shortest row, which it caches.
      {"kernelTest", 1, R"(let type @matrix = array of ints var @n := zero + 9
  var @m := @matrix[@n] of indices var @x := 0
in for @i := 0 to @n - 1 do (@m[@i] := ints[@n + 1 - (@i = 5) * (1$offByOne)] of @i);
  for @j := 0 to @n - 1 do for @i := 0 to @n - 1 do
    #(`counter: @i``counter: @j`@x := @x $operator (@m[@i][@j] + $counter)#);
  println("{}", @x) end)"},
      {"kernelTest", 9, R"(($arrayKernel;
  println("{}", checksum)))"},
      {"kernelTest", 8, R"(($callKernel;
  println("{}", checksum)))"},
      {"kernelTest", 2, R"(let var @x := zero `nestBody: @x := @x * 3 + $nestIndex`
in $nestKernel;
  println("{}", @x) end)"},

      {"accumulatorDeclaration", 1, R"(var @x := $constant var @y := $invariant
`hashAccumulators: (hashInt(@x); hashInt(@y))`
`reduction: @x := @x + $operand``reduction: @y := @y $operator $operand`
`reduction: let var @v := $operand in if @v $comparison @y then @y := @v end`
`reduction: let var @v := $element in @x := (if @v > @x then @v else @x) end`
`reduction: let var @v := $element in @x := (if @v < @x then @v else @x) end`
`reduction: if $predicate then @x := @x + $operand``reduction: if $predicate then @y := $counter`
`reduction: if $predicate then @y := 1``reduction: @x := mod(@x + $element, $modulus)`
`recurrence: let var @v := $element in $targetElement := @v - @y; @y := @v end`)"},
      // A single irregular access prevents vectorisation, so each kernel selects a subset of the
      // subscripts, and whether it reads and writes the same arrays (swarm testing).
      {"subscriptDeclaration", 4, "`subscript: $affineSubscript`"},
      {"subscriptDeclaration", 2, "`subscript: $wrappingSubscript`"},
      {"subscriptDeclaration", 3, "`subscript: $wrappingSubscript``kernel: $elementwiseLoop`"},
      {"subscriptDeclaration", 1, "`subscript: $affineSubscript``subscript: $wrappingSubscript`"},
      {"subscriptDeclaration", 2,
       "`subscript: $wrappingSubscript``subscript: $irregularSubscript``subscript: $counter`"},
      {"overlapDeclaration", 3, ""},
      {"overlapDeclaration", 1, "`sourceArray targetArray: $array`"},
      {"thirdArray", 3, "ints[520] of 9"},
      {"thirdArray", 2, "if zero then $array else $array"},
      {"arrayLength", 6, "520"},
      {"arrayLength", 1, "520 + zero"},
      {"tripCount", 1, "3"},
      {"tripCount", 1, "8"},
      {"tripCount", 1, "64"},
      {"tripCount", 1, "101"},
      {"tripCount", 1, "zero"},
      {"tripCount", 1, "(zero + 7)"},
      {"tripCount", 3, "(zero + 16)"},
      {"tripCount", 4, "(zero + 41)"},
      {"tripCount", 3, "(zero + 64)"},
      {"tripCount", 3, "(zero + 79)"},
      {"tripCount", 4, "(zero + 130)"},
      {"tripCount", 2, "mod(checksum, 131)"},
      {"start", 2, "0"},
      {"start", 2, "1"},
      {"start", 1, "5"},
      {"start", 1, "120"},
      {"start", 2, "zero"},
      {"start", 2, "(zero + 3)"},
      {"start", 1, "(zero + 117)"},
      {"modulus", 3, "2"},
      {"modulus", 5, "4"},
      {"modulus", 4, "8"},
      {"modulus", 4, "16"},
      {"modulus", 2, "32"},
      {"modulus", 2, "64"},
      {"modulus", 3, "128"},
      {"modulus", 8, "256"},
      {"modulus", 1, "3"},
      {"modulus", 1, "100"},
      {"modulus", 1, "(zero + 8)"},
      {"distance", 4, "1"},
      {"distance", 2, "2"},
      {"distance", 1, "3"},
      {"distance", 1, "4"},
      {"distance", 1, "8"},
      {"distance", 1, "(zero + 1)"},
      {"distance", 1, "(zero + 5)"},
      {"invariant", 1, "zero"},
      {"invariant", 1, "(zero + 100)"},
      {"invariant", 1, "(zero - 1)"},
      {"invariant", 1, "100"},
      {"invariant", 3, "$constant"},

      {"kernel", 12, "$kernelLoop"},
      {"kernel", 1, R"(for @r := 0 to zero + 2 do `invariant start: @r`
  ($kernelLoop))"},
      // The array parameters may alias, and their lengths are unknown.
      {"kernel", 2, R"(let function @f(@a: ints, @b: ints, @d: int) =
    #(`array targetArray: @a``array sourceArray: @b``invariant: @d`($kernelLoop;
    if @d > 0 then (@f(@b, $array, @d - 1); hashInt(@d)))#)
in @f($array, $array, zero + 1) end)"},

      {"elementwiseLoop", 1, R"(for @i := 0 to $tripCount do `counter: @i`
  $targetElement := $element $operator $element)"},
      {"kernelLoop", 16, R"(for @i := 0 to $tripCount - 1 do `counter: @i`
  ($kernelBody))"},
      {"kernelLoop", 5, R"(let var @first := $start
in for @i := @first to @first + $tripCount do `counter: @i`
  ($kernelBody) end)"},
      {"kernelLoop", 2, R"(let var @i := $tripCount in while @i > 0 do `counter: @i`
  (@i := @i - 1; $kernelBody) end)"},
      {"kernelLoop", 2, R"(let var @i := $start var @end := $tripCount + 100
in while @i < @end do `counter: @i`
  ($kernelBody; @i := @i + $distance) end)"},
      {"kernelLoop", 1, R"(let var @i := 0 var @end := $tripCount in while @i <> @end do
  `counter: @i`($kernelBody; @i := @i + 1) end)"},
      // The induction variable reaches a limit of int, or wraps around.
      {"kernelLoop", 1, R"(for @i := 2147483647 - $tripCount to 2147483647 do
  `counter: (2147483647 - @i)``counter: rem(@i, $modulus)``operand: @i`($kernelBody))"},
      {"kernelLoop", 1, R"(let var @j := 2147483647 - $start
in for @i := 1 to $tripCount do `counter: @i``counter: mod(@j, $modulus)``operand: @j`
  ($kernelBody; @j := @j + 1) end)"},
      // A second induction variable that is narrower than int.
      {"kernelLoop", 3, R"(let var @j := $start
in for @i := 1 to $tripCount do `counter: @i``counter: @j`
  ($kernelBody; @j := mod(@j + $distance, $modulus));
  hashInt(@j) end)"},
      // A wrap-around variable: it has the induction variable's value of the previous iteration.
      {"kernelLoop", 1, R"(let var @j := $start
in for @i := 0 to $tripCount do `counter: @i``counter: @j`
  ($kernelBody; @j := @i) end)"},
      // The exit condition also controls the increment, so the last iteration does not increment.
      {"kernelLoop", 2, R"(let var @i := 0 var @end := $tripCount var @total := 0 var @done := 0
in while @done = 0 do
    if @i < @end then (#(`counter: @i`@total := @total + $summand#); @i := @i + 1) else @done := 1;
  hashInt(@total); hashInt(@i) end)"},
      // The distance between the first and last values of `j` overflows int.
      {"kernelLoop", 1, R"(let var @i := $start var @j := $largeValue
in while 1 do `counter: @i``operand: @j`($kernelBody; @i := @i + 1;
    if @j <= -$largeBound then break; @j := @j - $largeStep);
  hashInt(@i) end)"},
      {"kernelLoop", 1, R"(let var @i := $start var @j := -$largeValue
in while 1 do `counter: @i``operand: @j`($kernelBody; @i := @i + 1;
    if @j >= $largeBound then break; @j := @j + $largeStep);
  hashInt(@i) end)"},
      // Loops that loop-idiom replaces with memset, memcpy or memmove.
      {"kernelLoop", 2, "for @i := $start to $tripCount do $array[@i] := $fillValue"},
      {"kernelLoop", 2, "for @i := $start to $tripCount do $array[@i] := $array[@i + $distance]"},
      // Loop-carried variables whose final values are unused, for adce.
      {"kernelLoop", 2, R"(let var @p := 1 var @q := $invariant
in for @i := 0 to $tripCount do `counter: @i`
  (if $predicate then @p := @p * @q + @i; @q := @q * @p + 1; $kernelBody) end)"},
      {"summand", 2, "$invariant"},
      {"summand", 1, "$operand"},
      // Each largeStep divides 2000000000, so `j` reaches the bound without wrapping around.
      {"largeValue", 3, "2000000000"},
      {"largeValue", 1, "(2000000000 + zero)"},
      {"largeBound", 3, "2000000000"},
      {"largeBound", 1, "1000000001"},
      {"largeStep", 2, "1000000000"},
      {"largeStep", 1, "500000000"},
      {"largeStep", 1, "40000000"},
      {"fillValue", 3, "0"},
      {"fillValue", 2, "-1"},
      {"fillValue", 1, "16843009"},

      {"kernelBody", 10, "$kernelStatement"},
      {"kernelBody", 4, "$kernelStatement; $kernelStatement"},
      {"kernelBody", 4, "$reduction"},
      {"kernelBody", 10, "$branchStatement"},
      {"kernelBody", 8, "$targetElement := $element $operator $element"},
      {"kernelBody", 3, "$targetElement := $element"},
      {"kernelBody", 2, "$recurrence"},
      // loop-load-elim forwards the stored value, after an alias check for the second store.
      {"kernelBody", 3,
       "let var @a := $targetArray var @k := $counter "
       "in @a[@k + 1] := @a[@k] + $element; $array[$subscript] := @k end"},
      {"kernelBody", 2, "if $invariant $comparison zero then break; $kernelStatement"},
      {"kernelBody", 1, "$kernelStatement; $kernelStatement; $kernelStatement"},
      {"kernelStatement", 1, "hashInt(1)"},
      {"kernelStatement", 24, "$targetElement := $operand"},
      {"kernelStatement", 16,
       "let var @a := $targetArray var @k := $subscript in @a[@k] := @a[@k] $operator $operand "
       "end"},
      {"kernelStatement", 16, "$reduction"},
      {"kernelStatement", 10, "$branchStatement"},
      // A loop-carried dependence, through memory or through a variable.
      {"kernelStatement", 6,
       "let var @a := $targetArray var @k := $counter in @a[@k + $distance] := @a[@k] + $operand "
       "end"},
      {"kernelStatement", 5, "$recurrence"},
      {"kernelStatement", 6, "if $predicate then ($kernelStatement)"},
      {"kernelStatement", 2, "if $predicate then ($kernelStatement) else ($kernelStatement)"},
      {"kernelStatement", 2, "if $predicate then break"},
      // div-rem-pairs moves the remainder to the block of the division.
      {"branchStatement", 4, R"(let var @v := $element var @d := zero + $divisorConstant
  var @q := @v / @d in if @q $comparison 10 then $targetElement := rem(@v, @d) end)"},
      {"kernelStatement", 2,
       "let var @a := $targetArray var @k := $subscript "
       "in @a[@k] := $operand; $targetElement := $operand; @a[@k] := $operand end"},
      // A conditional load whose value is used after a store that may overwrite it.
      {"kernelStatement", 8, R"(let var @a := $targetArray var @k := $subscript var @v := $invariant
  in if $predicate then (@v := @a[@k]; @a[@k] := $summand); $array[$counter] := @v end)"},
      // A dependence through a loop-invariant address that a branch selects.
      {"kernelStatement", 5, R"(let var @r := if $predicate then ($targetElement := 2; firstCell)
    else secondCell in firstCell.value := @r.value + $summand end)"},
      {"kernelStatement", 2,
       "let var @a := if $predicate then $array else $array "
       "in $targetElement := @a[$subscript] end"},
      // A loop-invariant access that is out of bounds when its condition is false.
      {"kernelStatement", 3,
       "let var @k := $invariant "
       "in if @k >= 0 & @k < 519 then `operand: $array[@k + 1]`$reduction end"},
      // simplifycfg converts the comparisons to a switch, and the switch to a lookup table.
      {"branchStatement", 3, R"(let var @v := mod($element, 8) in hashInt(if @v = 0 then 11
  else if @v = 1 then -7 else if @v = 2 then 65536 else if @v = 3 then 2 else if @v = 5 then 90
  else 4) end)"},
      // Dominating conditions determine the first comparison of `p` with `r`, but not the second.
      {"branchStatement", 4, R"(let var @p := $counter var @q := $operand var @r := $operand
  in if @p < @q then if @q <= @r then $targetElement := (@p $comparison @r) + (@p + 1 < @r) end)"},

      {"affineSubscript", 16, "$counter"},
      {"affineSubscript", 6, "$counter + $distance"},
      {"affineSubscript", 2, "$counter + $start"},
      {"affineSubscript", 6, "255 - $counter"},
      {"affineSubscript", 4, "2 * $counter"},
      {"affineSubscript", 4, "2 * $counter + 1"},
      {"affineSubscript", 1, "$counter * (zero + 1)"},
      {"wrappingSubscript", 14, "rem($counter, $modulus)"},
      {"wrappingSubscript", 8, "mod($counter, $modulus)"},
      {"wrappingSubscript", 4, "mod($counter + $start, $modulus)"},
      {"wrappingSubscript", 1, "rem($counter * $distance, $modulus)"},
      {"wrappingSubscript", 2, "mod($counter - $distance, $modulus)"},
      {"wrappingSubscript", 2, "rem($counter, $modulus) + $distance"},
      {"wrappingSubscript", 1, "$counter * 16777216 / 16777216 + 128"}, // Sign-extends 8 bits.
      {"irregularSubscript", 3, "$counter / $modulus"},
      {"irregularSubscript", 1, "indices[$counter]"},
      {"irregularSubscript", 3, "mod($sourceArray[$counter], $modulus)"},
      {"irregularSubscript", 1, "$start"},
      {"element", 1, "$sourceArray[$subscript]"},
      {"targetElement", 1, "$targetArray[$subscript]"},

      {"operand", 2, "3"},
      {"operand", 130, "$element"},
      {"operand", 30, "$counter"},
      {"operand", 20, "$invariant"},
      {"operand", 40, "($operand $operator $operand)"},
      {"operand", 10, "($operand / $modulus)"},
      {"operand", 10, "rem($operand, $modulus)"},
      {"operand", 3, "($operand / $divisorConstant)"},
      {"operand", 6, "$predicate"},
      {"operand", 10, "(if $predicate then $operand else $operand)"},
      {"divisorConstant", 1, "7"},
      {"divisorConstant", 1, "(-3)"},
      {"divisorConstant", 1, "(-1)"},
      {"divisorConstant", 1, "minInt"},
      {"predicate", 1, "zero"},
      {"predicate", 6, "($element $comparison 100)"},
      {"predicate", 3, "($operand $comparison $operand)"},
      {"predicate", 3, "($counter $comparison $start)"},
      {"predicate", 2, "(rem($counter, $modulus) = 0)"},
      {"predicate", 3, "($invariant $comparison $invariant)"},
  };
  return rules;
}

} // namespace dtiger

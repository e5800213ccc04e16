// Rules for the kernels that test Tiger's own loop passes and its range analysis. They use the
// nonterminals of KernelRules.cpp. Some kernels rarely fail a check, which must happen in the same
// iteration as without optimisation.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getArrayKernelRules() {
  static constexpr Production rules[] = {
      // tiger-propagate-ranges narrows an array type whose elements have a small range.
      {"arrayKernel", 5, R"(let type @small = array of int type @box = {value: int}
  var @limit := $edgeValue `boundedVariable: @limit`
  var @a := @small[$smallLength] of $boundedValue var @r := @box{value = $boundedValue}
  function @f(@d: int, @v: int): int = if @d <= 0 then @v else @f(@d - 1, @v) + (@d < 0)
in for @i := 0 to length(@a) - 1 do #(`boundedVariable: @i`if $indexTest
    then @a[@i] := $boundedValue#);
  @r.value := @f(zero + 2, $boundedValue); @limit := $boundedValue;
  #(`boundedVariable: @r.value``boundedVariable: @a[3]`@a[zero + 1] := $boundedValue#);
  for @i := 0 to 7 do (hashInt(@a[@i]); hashInt(@a[@i] $comparison $edgeValue);
    hashInt(@a[@i] / $modulus); hashInt(rem(@a[@i] $operator $edgeValue, $modulus)));
  hashInt(@r.value $comparison @limit); hashInt(@a[7$offByOne]) end)"},
      {"smallLength", 1, "8"},
      {"smallLength", 1, "129"},
      {"smallLength", 1, "(if zero then 8 else 257)"},
      {"smallLength", 1, "zero + 70"},
      {"indexTest", 1, "1"},
      {"indexTest", 1, "mod(checksum, 2) = zero"},
      {"edgeValue", 4, "0"},
      {"edgeValue", 4, "1"},
      {"edgeValue", 2, "(-1)"},
      {"edgeValue", 2, "127"},
      {"edgeValue", 2, "128"},
      {"edgeValue", 2, "(-128)"},
      {"edgeValue", 1, "(-129)"},
      {"edgeValue", 2, "255"},
      {"edgeValue", 2, "256"},
      {"edgeValue", 1, "32767"},
      {"edgeValue", 1, "32768"},
      {"edgeValue", 1, "(-32768)"},
      {"edgeValue", 1, "65535"},
      {"edgeValue", 1, "65536"},
      {"boundedValue", 4, "$boundedVariable"},
      {"boundedValue", 8, "$edgeValue"},
      {"boundedValue", 3, "rem(checksum, $modulus)"},
      {"boundedValue", 2, "bit_and(checksum, $edgeValue)"},
      {"boundedValue", 2, "(checksum $comparison zero)"},
      {"boundedValue", 2, "($boundedValue $operator $edgeValue)"},
      {"boundedValue", 1, "($boundedValue / $modulus)"},
      {"boundedValue", 3, R"(let var @v := checksum var @e := $edgeValue
  in if @v > @e then @e else if @v < -1 then $edgeValue else @v end)"},

      // tiger-vectorize-searches. The arrays are larger than a page, or smaller than a vector.
      {"arrayKernel", 7, R"(let type @keys = array of int var @n := $searchLength
  var @a := @keys[@n] of 0 var @b := @keys[@n] of 0 var @total := 0
  `searchArray: @a``searchArray: @b``searchEnd: @n``searchResult: @total`
in for @i := 0 to @n - 1 do (@a[@i] := $searchKey; @b[@i] := $searchKey; hashInt(@i));
  $search;
  $search;
  hashInt(@total) end)"},
      {"searchLength", 1, "zero + 5"},
      {"searchLength", 1, "17"},
      {"searchLength", 2, "zero + 40"},
      {"searchLength", 1, "zero + 4200"},
      {"searchKey", 2, "rem(checksum / 7, 3) = 0"},
      {"searchKey", 2, "rem(checksum / 7, 23) = 0"},
      {"searchKey", 2, "rem(checksum / 7, 100)"},
      {"searchKey", 1, "rem(checksum / 7, 300)"},
      {"searchKey", 2, "indices[mod(checksum, 520)] - 100"},
      {"searchConstant", 3, "0"},
      {"searchConstant", 2, "1"},
      {"searchConstant", 1, "(-50)"},
      {"searchConstant", 1, "90"},
      {"searchConstant", 1, "200"},
      {"searchTest", 6, "$searchElement $comparison $searchConstant"},
      {"searchTest", 3, "$searchElement $comparison zero + $searchConstant"},
      {"searchTest", 2, "$searchElement $comparison $searchElement"},
      {"searchTest", 1, "$searchElement * 3 - $searchElement $comparison $searchConstant"},
      {"searchTest", 2, "($searchTest & $searchTest)"},
      {"searchTest", 2, "($searchTest | $searchTest)"},
      {"search", 3, R"(for @s := 0 to $searchEnd / 4 do let var @i := @s * 4
  `searchElement: $searchArray[@i]`
in while @i $upperTest & $searchTest do @i := @i + 1;
    $searchResult := $searchResult * 3 + @i end)"},
      {"upperTest", 3, "< $searchEnd$offByOne"},
      {"upperTest", 1, "<= $searchEnd - 1"},
      {"upperTest", 1, "<> $searchEnd"},
      {"search", 3, R"(for @s := 0 to $searchEnd / 3 do let var @i := $searchEnd - 1 - @s * 3
  `searchElement: $searchArray[@i]`
in while @i$offByOne >= 0 & $searchTest do @i := @i - 1;
  $searchResult := $searchResult * 3 + @i end)"},
      // Only the check bounds the search, which stops at a sentinel.
      {"search", 2, R"(let var @a := $searchArray var @i := 0 var @j := $searchEnd - 1
  var @pivot := @a[@j / 2]$offByOne
in while @i <= @j do (while @a[@i] < @pivot do @i := @i + 1; while @a[@j] > @pivot do @j := @j - 1;
    if @i <= @j then let var @v := @a[@i]
    in @a[@i] := @a[@j]; @a[@j] := @v; @i := @i + 1; @j := @j - 1 end);
  hashInt(@i); hashInt(@j) end)"},
      {"search", 2, R"(for @s := 0 to zero + 2 do let var @j := @s
in for @i := 0 to $searchEnd - 3 do `searchElement: $searchArray[@i]`
    `searchElement: $searchArray[@j]`
    (if $searchTest then (hashInt(@i); break); @j := @j + 1);
  hashInt(@j) end)"},
      // The iterations that are not skipped modify the elements that later ones test.
      {"search", 3, R"(for @i := 0 to $searchEnd - 2 do
  `searchElement: $searchArray[@i]``searchElement: $searchArray[@i + 1$offByOne]`
  if $searchTest then (for @k := 0 to mod(@i, 3) do hashInt(@k + @i);
    $searchArray[@i + 1] := $searchConstant))"},

      // tiger-interchange-loops. The matrices may share rows, and one row may be too short.
      {"arrayKernel", 7,
       R"(let type @matrix = array of ints var @n := $columnCount var @m := zero + 4
  function @create(@seed: int): @matrix = let var @rows := @matrix[@m] of indices
    in for @i := 0 to @m - 1 do (@rows[@i] := ints[@n] of 0;
    hashInt(fillInts(@rows[@i], @n, @seed + @i)));
    @rows end
  var @a := @create(1) var @b := @create(5) var @c := @create(9)
  `matrixA anyMatrix: @a``matrixB anyMatrix: @b``matrixC anyMatrix: @c`
in $rowSharing;
  for @i := 0 to @m - 1 do for @j := $firstColumn to @n - 1 do
    `rowIndex: @i``columnIndex: @j``rowCount: @m`$columnBody;
  for @i := 0 to @m - 1 do (hashInts(@a[@i], 12); hashInts(@b[@i], 12);
    hashInts(@c[@i], @n)) end)"},
      {"columnCount", 1, "12"},
      {"columnCount", 3, "zero + 12"},
      {"columnCount", 4, "zero + 45"},
      {"columnCount", 1, "zero + 513"},
      {"columnCount", 2, "zero + 550"},
      {"firstColumn", 3, "0"},
      {"firstColumn", 1, "zero + 1"},
      {"rowSharing", 12, "()"},
      {"rowSharing", 4, "$matrixC[zero + 1] := $anyMatrix[zero + 1]"},
      {"rowSharing", 2, "$matrixC[zero] := $anyMatrix[zero + 2]"},
      {"rowSharing", 1, "$matrixB[zero + 3] := ints[zero + 30] of 1"},
      {"columnBody", 6, R"(let var @s := $columnStart
in for @k := 0 to $rowCount - 1 do `innerIndex: @k``columnSum: @s`@s := $columnStep;
  $matrixC[$rowIndex][$columnIndex] := @s $operator $constant end)"},
      {"columnBody", 2, R"(let var @s := $columnStart var @t := 1
in for @k := 0 to $rowCount - 1 do `innerIndex: @k``columnSum: @s``columnSum: @t`
    (@s := $columnStep; @t := $columnStep);
  $matrixC[$rowIndex][$columnIndex] := @s - @t end)"},
      {"columnBody", 4, R"(let var @c := $matrixC in for @k := 0 to $rowCount - 1 do
  `innerIndex: @k``columnSum: @c[$rowIndex][$columnIndex]`
  @c[$rowIndex][$columnIndex] := $columnStep end)"},
      // The outer loop assigns an element that the inner loop's results may depend on.
      {"columnBody", 5, R"(let var @r := $anyMatrix[$rowIndex] var @v := @r[$columnIndex]
  var @s := $columnStart `assignedElement: @r[$columnIndex]`
in $columnEffect;
  for @k := 0 to $rowCount - 1 do `innerIndex: @k``columnSum: @s`@s := $columnStep + @v;
  $columnEffect; $matrixC[$rowIndex][$columnIndex] := @s end)"},
      {"columnEffect", 2, "()"},
      {"columnEffect", 3, "$assignedElement := $constant"},
      {"columnEffect", 1, "$anyMatrix[$rowIndex][$columnIndex / 2] := $columnIndex"},
      {"columnStart", 4, "0"},
      {"columnStart", 1, "$columnIndex * $rowIndex"},
      {"columnStart", 2, "$anyMatrix[$rowIndex][$columnIndex]"},
      {"columnStep", 6, "$columnSum + $columnFactor * $columnElement"},
      {"columnStep", 2, "($columnSum $operator $columnElement) * 3"},
      {"columnStep", 1, "rem($columnSum * $columnFactor + $columnElement, $modulus)"},
      {"columnStep", 2, R"(let var @v := $columnFactor + $columnElement var @w := $columnSum
  in if @v > @w then @v else @w end)"},
      {"columnFactor", 5, "$matrixA[$rowIndex][$innerIndex]"},
      {"columnFactor", 1, "$columnIndex"},
      {"columnFactor", 1, "$innerIndex"},
      {"columnElement", 8, "$matrixB[$innerIndex][$columnIndex$offByOne]"},
      {"columnElement", 1, "$anyMatrix[$innerIndex][$columnIndex]"},

      // tiger-hoist-checks guards only the iterations that a condition selects, and compares rows.
      {"arrayKernel", 6, R"(let type @matrix = array of ints var @n := $tripCount + 2
  var @m := @matrix[zero + 4] of indices
in for @i := 0 to 3 do (@m[@i] := ints[@n] of 0; hashInt(fillInts(@m[@i], @n, @i)));
  @m[zero + 3] := @m[zero + 2 + mod(checksum, 2)];
  for @i := 1 to zero + 3 do let var @w := $shift in for @j := 0 to @n - 1 do
    `currentRow: @m[@i]``previousRow: @m[@i - 1]``position: @j``offset: @w``rowLength: @n`
    $conditionalAccess end;
  for @i := 1 to 3 do hashInts(@m[@i], @n) end)"},
      {"shift", 3, "zero + mod(checksum, 9)"},
      {"shift", 1, "zero + 200"},
      {"shift", 1, "zero + 2147483647"},
      {"conditionalAccess", 4, R"(if $position$offByOne < $offset
  then $currentRow[$position] := $previousRow[$position]
  else $currentRow[$position] := $previousRow[$position - $offset]
    $operator $previousRow[$position])"},
      {"conditionalAccess", 2, R"(if $position < $rowLength - $offset$offByOne
  then $currentRow[$position] := $previousRow[$position + $offset] + $previousRow[0])"},
      {"conditionalAccess", 2, R"(if $position <> 0 & $position <> $rowLength - 1$offByOne
  then $currentRow[$position] := $previousRow[$position - 1] - $previousRow[$position + 1])"},
      {"conditionalAccess", 3, R"($currentRow[$position] :=
  (if $position - $offset < 0 then 7 else $previousRow[$position - $offset]) +
  (if $position + 2 $upperBorder then $previousRow[$position + 2] else 1))"},
      {"upperBorder", 3, "< $rowLength$offByOne"},
      {"upperBorder", 1, "< $rowLength & $position <> $offset"},
      // The sum may wrap around.
      {"conditionalAccess", 2,
       R"(let var @k := $position + $offset in if @k >= 0 & @k <= $rowLength - 1
  then $currentRow[$position] := $previousRow[@k] + 1 end)"},
      {"conditionalAccess", 2, R"(let var @k := $rowLength - $position - $offset in if @k > 0
  then $currentRow[@k - 1] := $currentRow[@k - 1] * 3 + $previousRow[$position] end)"},

      // tiger-unroll-short-loops unrolls the loops over the neighbours.
      {"arrayKernel", 2,
       R"(let type @grid = array of ints var @n := $tripCount var @g := @grid[zero + 3] of indices
in for @y := 0 to 2 do (@g[@y] := ints[@n] of 0; hashInt(fillInts(@g[@y], @n, @y)));
  for @y := 0 to zero + 2 do for @x := 0 to @n - 1 do
    for @dy := -1 to 1 do for @dx := -1 to $lastNeighbour do
      if @x + @dx >= 0 & @x + @dx < @n$offByOne & @y + @dy >= 0 & @y + @dy < zero + 3
      then hashInt(@g[@y + @dy][@x + @dx]) end)"},
      // A stencil, whose first and last iterations tiger-hoist-checks separates from the others.
      {"arrayKernel", 6, R"(let var @n := $tripCount + 20
  var @a := ints[@n] of 0 var @b := ints[@n] of 0
in hashInt(fillInts(@a, @n, 3));
  for @pass := 0 to zero + 2 do for @x := 0 to @n - 1 do let var @sum := @pass
    in for @dx := -1 to $lastNeighbour do
        if @x + @dx >= 0 & @x + @dx < @n$offByOne then @sum := @sum + @a[@x + @dx];
      @b[@x] := @b[@x] + @sum end;
  for @x := 0 to @n - 1 do hashInt(@b[@x]) end)"},
      {"lastNeighbour", 1, "-1"},
      {"lastNeighbour", 3, "1"},
      {"lastNeighbour", 1, "6"},

      // tiger-divide-by-invariants multiplies by the reciprocal of a loop-invariant divisor.
      {"arrayKernel", 3, R"(let var @d := zero + $invariantDivisor var @v := $constant
in for @i := 0 to $tripCount do (hashInt(@v / @d); hashInt(rem(@v, @d));
    hashInt((minInt + @i) / @d); hashInt(rem(2147483647 - @i, @d)); hashInt((@d * @i - 1) / @d);
    hashInt(rem(-@d * @i, @d)); hashInt(bit_and(@v, 2147483647) / (bit_and(@d, 1023) + 1));
    @v := @v * 1103515245 + 12345) end)"},
      {"invariantDivisor", 3, "$divisorConstant"},
      {"invariantDivisor", 3, "$modulus"},
      {"invariantDivisor", 1, "1"},
      {"invariantDivisor", 1, "1073741825"},
      {"invariantDivisor", 1, "2147483647"},
      {"invariantDivisor", 1, "(-2147483647)"},
  };
  return rules;
}

} // namespace dtiger

// Rules for the loops of general programs. Most test the hoisting and elimination of run-time
// checks: an index reaches an array bound or a limit of int, or a check would fail in an iteration
// that is never executed.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getLoopRules() {
  static constexpr Production rules[] = {
      {"loop", 1, "for @i := 1 to 3 do hashInt(@i)"},
      {"loop", 20, R"(for @i := 0 to n - 1$offByOne do #8`int pure index: @i``loopExit: break`
  ($statement))"},
      {"loop", 6, R"(for @i := $index to $index do #8`int pure index: @i``loopExit: break`
  ($statement))"},
      {"loop", 8, R"(let var @i := n in while @i > 0 do #8`loopExit: break`
  (@i := @i - 1; `int pure index: @i`$statement) end)"},
      {"loop", 4, R"(for @i := 2147483647 - n + 1 to 2147483647 do #8`loopExit: break`
  `int pure: @i``index: (2147483647 - @i)``index: (@i + n + minInt)`($statement))"},
      {"loop", 4, R"(for @i := minInt to minInt + n - 1 do #8`loopExit: break`
  `int pure: @i``index: (@i - minInt)`($statement))"},
      {"loop", 3, R"(let var @i := 2147483647 - $count in while @i > 0 do #6`int pure: @i`
  ($statement;
  @i := @i + 1) end)"},
      {"loop", 5, R"(let var @l := $nodeOrNil
in for @i := 1 to 6 do #6`loopExit: break`
  (if @l = nil then break; #(`node nodeRef: @l`$statement#); @l := @l.next) end)"},
      // Each iteration declares its own variables, and functions that capture them.
      {"loop", 12, R"(for @i := 0 to $count do #6`int pure count: @i``loopExit: break`
  let $declarations
  in $statement;
    hashInt($int) end)"},

      // Affine indices.
      {"loop", 8, R"(let var @m := $length var @step := 1 + $count var @offset := $count
  var @a := makeSequence(if @m then (@m - 1) * @step + @offset + 1 else 0, 3)
in for @i := 0 to @m - 1$offByOne do
    #(#40`int pure: @i`@a[@i * @step + @offset] := @a[@i * @step] + $pure#);
  hashInts(@a, (@m - 1) * @step + 1) end)"},
      {"loop", 8, R"(let var @m := $length var @a := makeSequence(@m, $int)
  var @b := if $condition then @a else makeSequence(@m, 5)
in for @i := 1 - (0$offByOne) to @m - 2$offByOne do
    #(#40`int pure: @i``pure: @b[@i - 1]``pure: @b[@i + 1]``pure: @a[@m - 1 - @i]`@a[@i] := $pure#);
  hashInts(@a, @m) end)"},
      {"loop", 5, R"(let var @m := $length var @a := makeSequence(@m, $int) var @total := 0
in for @i := 0 to @m - 1$offByOne do #(#40`int pure: @a[@i]`@total := @total $operator $pure#);
  hashInt(@total) end)"},
      {"loop", 4, R"(let var @m := $length var @a := makeSequence(@m, 2) var @base := $constant
in for @i := @base to @base + @m - 1 do
    #(#40`int pure: @i`@a[@i - @base] := @a[@i * 65536 * 65536 + @m - 1] + $pure#);
  hashInts(@a, @m) end)"},
      // The first and the last index are in bounds; the others are only if `step` is 0.
      {"loop", 2, R"(let var @a := makeSequence(n, 3) var @step := (zero$offByOne) * 1073741824
in for @i := 0 to 4 do (print_int(@i); hashInt(@a[@i * @step])) end)"},
      {"loop", 3, R"(let var @m := $length var @a := makeSequence(@m, 7)
in for @i := 0 to @m - 1$offByOne do (print_int(@i);
  @a[@i] := @a[@i] / (@m - @i - (0$offByOne))) end)"},

      // Run-time checks that would fail, but are not executed.
      {"loop", 5, R"(let var @m := $length var @a := makeSequence(@m, 3)
in for @i := 0 to 2147483647 do
    #(#40(if @i >= @m$offByOne then break; `int pure: @i`@a[@i] := $int)#);
  hashInts(@a, @m) end)"},
      {"loop", 4, R"(let var @m := $length var @a := makeSequence(@m, 3)
in for @i := -3 to @m + 3 do
    #(#47`int pure: @i`if @i >= 0 & @i < @m$offByOne then @a[@i] := $pure#);
  hashInts(@a, @m) end)"},
      {"loop", 3, R"(let var @a := $ints var @l: node := nil var @offset := $int
in for @i := 1 to zero$offByOne do (print("x"); @a[@offset] := @i / zero + @l.key) end)"},
      {"loop", 4, R"(let var @a := $ints var @l := $nodeOrNil var @offset := $int var @d := $int
in for @i := 1 to $count do
    (if @offset >= 0 & @offset < n then @a[@offset] := @a[@offset] + @i;
    if @l <> nil then @l.key := @l.key + @a[0];
    if @d <> 0 then hashInt(@i / @d)) end)"},

      // Arrays and indices that an incorrect analysis would treat as loop-invariant.
      {"loop", 6, R"(let var @g := $matrixVar
in for @i := 0 to n - 1 do for @j := 0 to n - 1$offByOne do
  #64`int pure index: @i``int pure index: @j`
    @g[@i][@j] := @g[$index][$index] + $pure end)"},
      {"loop", 6, R"(let var @g := $matrixVar var @i := $index
in for @j := 0 to n - 1 do #8`int pure index: @j`
    (@g[@i][@j] := @g[@i][@j] + $pure; if $condition then $matrixVar[$index] := $ints) end)"},
      {"loop", 4, R"(let var @m := $length var @g := matrix[@m] of globalInts
in for @i := 0 to @m - 1 do @g[@i] := makeSequence(@i + 1, @i);
  for @i := 1 to @m - 1 do for @j := 0 to @i - 1$offByOne do
    @g[@i][@j + 1] := @g[@i - 1][@j] + @g[@i][@j];
  if @m then hashInts(@g[@m - 1], @m) end)"},
      {"loop", 5, R"(let var @a := makeSequence(6, 2) var @offset := 0
  function @shrinkArray(@length: int) = (@a := makeSequence(@length, @length);
  @offset := @length - 1)
in for @i := 0 to 5 do #6`int pure: @i`
    (@a[5 - @i] := @a[@offset] + $pure; hashInt(@a[0]); if $condition
  then @shrinkArray(5 - @i - (0$offByOne))) end)"},
      // While the loop allocates, an interior pointer may be the only reference to `a`.
      {"loop", 5, R"(let var @m := $length var @a := makeSequence(@m, $int)
in for @i := 0 to @m - 1 do
    #40`int pure: @i`($stringVar := concat("allocated here", $byte); hashInt(@a[@i])) end)"},
      {"loop", 4, R"(let var @m := $length var @a := nodes[@m] of nil
in for @i := 0 to @m - 1 do #(#40`int pure: @i`@a[@i] := $node#);
  for @i := 0 to @m - 1 do hashNodes(@a[@i], 1) end)"},
      {"loop", 4, R"(let var @v := $vec var @old := @v
in for @i := 1 to $count do
    #(#5`int pure: @v.x`(@old := @v; @v := vec{x = @v.y + $pure, y = @old.x}; @old.y := @i)#);
  hashInt(@v.x); hashInt(@v.y); hashInt(@old.y); hashInt(@v = @old) end)"},
  };
  return rules;
}

} // namespace dtiger

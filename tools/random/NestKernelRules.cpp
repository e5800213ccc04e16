// Rules for the kernels that test scalar evolution: deep loop nests whose bounds depend on outer
// induction variables, and long sequences of loops. Most loops have one or two iterations, so that
// the run time stays short at any depth.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getNestKernelRules() {
  static constexpr Production rules[] = {
      {"nestKernel", 6, "for @i := 0 to zero + 3 do `nestIndex: @i`$nest"},
      {"nestKernel", 2, "for @i := 0 to zero + 1 do `nestIndex: @i`($fourLoops)"},
      {"nestKernel", 1, "`nestIndex: zero`($fourLoops; $fourLoops; $fourLoops; $fourLoops)"},

      {"nest", 4, "$nestBody"},
      {"nest", 8, R"(for @i := 0 to zero + 1 do #2`nestIndex: @i`
  $nest)"},
      {"nest", 4, R"(for @i := $nestIndex to 2 do #2`nestIndex: @i`
  $nest)"},
      {"nest", 4, R"(for @i := 0 to $nestIndex do #2`nestIndex: @i`
  $nest)"},
      {"nest", 12, R"(for @i := 1 to zero + 1 do `nestIndex: @i`
  $nest)"},
      {"nest", 3, R"(let var @i := $nestIndex in while @i >= 0 do #2
  (#(`nestIndex: @i`$nest#); @i := @i - 2) end)"},
      {"nest", 3, "($nestBody; $nest)"},

      {"fourLoops", 1, R"($shortLoop;
$shortLoop;
$shortLoop;
$shortLoop)"},
      {"shortLoop", 2, "for @i := $nestIndex to zero + 5 do `nestIndex: @i`$nestBody"},
      {"shortLoop", 1, "for @i := 1 to 3 do `nestIndex: @i`$nestBody"},
      // indvars replaces each of these loops with the closed form of its result.
      {"shortLoop", 2, R"(let var @s := $nestIndex
in for @i := 0 to $tripCount do @s := @s + @i * $constant; hashInt(@s) end)"},
      {"shortLoop", 1, R"(let var @s := $constant var @t := $nestIndex
in for @i := $start to $tripCount do (@t := @t + @i; @s := @s + @t * @i); hashInt(@s) end)"},
  };
  return rules;
}

} // namespace dtiger

// Rules for the kernels that test interprocedural passes. Their functions are recursive, so
// they are not inlined. An argument or result is the same constant in most calls, and differs
// only after several recursive calls have permuted the parameters.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getCallKernelRules() {
  static constexpr Production rules[] = {
      // The recursion depth is in a variable, so that all parameters can be constant.
      {"callKernel", 4, R"(let var @depth := $callDepth
  function @f(@a: int, @b: int) = #(`parameter: @a``parameter: @b`
    (hashInt(@a); if @depth > 0 then (@depth := @depth - 1; @f($argument, $argument)))#)
in @f($initialArgument, $initialArgument) end)"},
      {"callKernel", 4, R"(let function @f(@d: int, @a: int, @b: int, @c: int): int =
    #(`parameter: @a``parameter: @b``parameter: @c`(hashInt(@a);
    if @d = 0 then $argument else @f(@d - 1, $argument, $argument, $argument) $resultOperation)#)
in hashInt(@f($callDepth, $initialArgument, $initialArgument, $initialArgument)) end)"},
      {"callKernel", 3, R"(let function @f(@d: int, @a: int, @b: int, @c: int): int =
    (hashInt(@a); if @d = 0 then @b
    else @f(@d - 1, @b$identityOperation, @c$identityOperation, #(`parameter: @a`$argument#)))
in hashInt(@f($callDepth, 7, 7, $initialArgument)) end)"},
      {"callKernel", 3, R"(let function @f(@d: int, @a: int, @b: int): int =
    #(`parameter: @a``parameter: @b`if @d = 0 then $argument
    else @g(@d - 1, $argument, $argument) $resultOperation
  function @g(@d: int, @a: int, @b: int): int =
    (hashInt(@b); if @a $comparison @b then @f(@d, $argument, $argument) else $argument)#)
in hashInt(@f($callDepth, $initialArgument, $initialArgument));
  hashInt(@g($callDepth, $initialArgument, $initialArgument)) end)"},
      // Tail calls between functions with different numbers of stack arguments.
      {"callKernel", 5, R"(let function @f(@d: int, @a: int): int = #(`parameter: @a`
    if @d <= 0 then @a else (hashInt(@f(@d - 3, @a));
      @g(@d - 1, $argument, checksum, @a + 1, @d * 3, $argument, @a - @d, @a * @d, checksum + 1))#)
  function @g(@d: int, @a: int, @b: int, @c: int, @e: int, @h: int, @i: int, @j: int, @k: int)
    : int = #(`parameter: @a``parameter: @k``parameter: @j`
    (if @d > 2 then hashInt(@g(@d - 2, @k, @a, @b, @c, @e, @h, @i, @j));
    @f(@d, @a + 2 * @b + 3 * @c + 4 * @e + 5 * @h + 6 * @i + $argument))#)
in hashInt(@f($callDepth, $initialArgument)) end)"},
      // The result is constant, but the call has side effects.
      {"callKernel", 2, R"(let function @f(@d: int, @a: int): int = #(`parameter: @a`
    if @d = 0 then $initialArgument else (hashInt(@f(@d - 1, $argument) + @a); $initialArgument)#)
in hashInt(@f($callDepth, $initialArgument)) end)"},
      // tiger-cons-to-loop converts `f` to a loop.
      {"callKernel", 3, R"(let type @list = {head: int, tail: @list}
  function @f(@d: int, @a: int): @list = #(`parameter: @a``parameter: @d`if @d = 0 then nil
    else @list{head = $argument, tail = @f(@d - 1, $argument)}#)
  var @l := @f($callDepth, $initialArgument)
in while @l <> nil do (hashInt(@l.head); @l := @l.tail) end)"},
      // tiger-local-records applies scalar replacement to `p` after `f` is inlined.
      {"callKernel", 3, R"(let type @pair = {x: int, y: int}
  function @f(@a: int): @pair = #(`parameter: @a`@pair{x = $argument, y = $argument}#)
in for @i := 0 to $callDepth do let var @p := @f(@i) `parameter: @p.x``parameter: @p.y`
  in if @p.x $comparison @i then @p.y := $argument; hashInt(@p.x - @p.y) end end)"},
      // argpromotion passes the fields of `p` instead of the record.
      {"callKernel", 2, R"(let type @pair = {x: int, y: int}
  function @f(@d: int, @p: @pair): int = #(`parameter: @p.x``parameter: @p.y`
    if @p.x + @d = @p.y | @d = 0 then $argument
    else @f(@d - 1, @pair{x = $argument, y = $argument}) $resultOperation#)
in hashInt(@f($callDepth, @pair{x = $initialArgument, y = $initialArgument})) end)"},
      // tiger-unbox-records passes and returns the fields, unless `pairEffect` prevents it.
      {"callKernel", 6, R"(let type @pair = {x: int, y: int}
  var @shared := @pair{x = checksum, y = 1}
  function @f(@d: int, @p: @pair): int = if @p = nil then @d else
    #(`parameter: @p.x``parameter: @p.y``pair: @p``pair: @shared``pair: @pair{x = @p.y, y = @d}`
    if @d <= 0 then $argument else (hashInt(@g(@d - 1, $pair, $pairOrNil)); $pairEffect;
      @f(@d - 2, if $argument $comparison @d then @pair{x = $argument, y = $argument} else $pair))#)
  function @g(@d: int, @p: @pair, @q: @pair): int =
    #(`parameter: @p.y``parameter: @d`if @q = nil then $argument
    else @f(@d, @pair{x = $argument, y = @q.x}) $resultOperation#)
  function @h(@d: int): @pair = if @d < 0 then nil else if @d = 3 then @h(@d - 1) else
    let var @r := @h(@d - 1) in if @r = nil then @pair{x = @d, y = $initialArgument}
    else #(`parameter: @r.x``parameter: @r.y`@pair{x = $argument, y = $argument}#) end
  var @last := @h($callDepth)
in for @i := 0 to $callDepth do
    if @last <> nil then (hashInt(@last.x - @last.y); @last := @h(bit_and(@last.x, 3) - 1));
  hashInt(@f($callDepth, @pair{x = $initialArgument, y = $initialArgument})) end)"},
      // tiger-specialize clones `f`, and `g` with it, for each constant divisor.
      {"callKernel", 4, R"(let function @f(@d: int, @a: int, @divisor: int): int =
    let function @g(@e: int, @b: int): int = #(`parameter: @a``parameter: @b`
      if @e = 0 then $argument / @divisor else @g(@e - 1, $argument) + mod(@b, @divisor)#)
    in if @d = 0 then @g(2, @a)
       else @g(1, checksum) + @f(@d - 1, @a / @divisor, #(`divisorArgument: @divisor`$divisorArgument#))
    end
in hashInt(@f($callDepth, checksum, $divisorArgument)); hashInt(@f(1, checksum, $divisorArgument)) end)"},
      // A frame slot whose conditional assignment SimplifyCFG speculates is not a constant.
      {"callKernel", 6,
       R"(let function @f(@a: int, @b: int): int = let var @divisor := $divisorArgument
    function @g(@e: int): int = if @e = 0 then @a else (@e + 1000) / @divisor + @g(@e - 1) * 3
    in #(`slot: @divisor``parameter: @a``parameter: @b`$slotAssignment#); @g($callDepth) end
in for @i := 1 to zero + 3 do hashInt(@f(@i, @i + 6)) end)"},
      {"slotAssignment", 3, "if $parameter $comparison 2 then $slot := $parameter"},
      {"slotAssignment", 2, "($slot := 4; if $parameter $comparison 8 then $slot := $parameter)"},
      {"slotAssignment", 1, "if $parameter $comparison 2 then $slot := 5 else $slot := $parameter"},
      {"slotAssignment", 1, "()"},
      // tiger-prefetch-children loads both children of each node that a search visits. The output
      // makes `insert` too large to be inlined into itself.
      {"callKernel", 4, R"(let type @tree = {key: int, left: @tree, right: @tree}
  function @insert(@t: @tree, @key: int): @tree =
    if @t = nil then (println("{} {} {} {}", @key, checksum, @key * 3, checksum / 7);
      @tree{key = @key, left = nil, right = nil})
    else if @key $comparison @t.key
    then @tree{key = @t.key, left = @insert(@t.left, @key), right = @t.right}
    else let var @right := @insert(@t.right, @key)
      in hashInt(@t.key); @tree{key = @t.key, left = @t.left, right = @right} end
  var @root: @tree := nil
in for @i := 0 to $callDepth + 9 do @root := @insert(@root, mod(checksum + @i * 7, 23));
  while @root <> nil do (hashInt(@root.key); @root := @root.left) end)"},
      // tiger-form-switches needs 32 comparisons in a row.
      {"callKernel", 5, R"(let function @f(@d: int, @a: int): int = #(`parameter: @a``parameter: @d`
    let var @op := bit_and(@a, 63) `selector: @op` in if @d = 0 then @a else
    #(`case: @f(@d - 1, checksum + @d)``case: @a`$caseChain#) end#)
in for @i := 0 to 63 do hashInt(@f($callDepth, @i)) end)"},

      {"pairOrNil", 3, "$pair"},
      {"pairOrNil", 1, "nil"},
      {"pairEffect", 6, "()"},
      {"pairEffect", 1, "let var @t := $pair in @t.x := $argument end"},
      {"pairEffect", 1, "let var @t := $pair in @t.y := 4; if $parameter > 7 then @t.y := 5 end"},
      {"pairEffect", 1, "hashInt($pair = $pair)"},
      {"divisorArgument", 1, "10"},
      {"divisorArgument", 1, "-1"},
      {"divisorArgument", 1, "7"},
      {"divisorArgument", 1, "zero + 3"},
      {"case", 2, "$argument"},
      {"caseChain", 1, R"(  if $selector = 0 then $case else if $selector = 7 then $case else
  if $selector = 21 then $case else if $selector = 28 then $case else
  if $selector = 42 then $case else if $selector = 49 then $case else
  if $selector = 63 then $case else if $selector = 6 then $case else
  if $selector = 20 then $case else if $selector = 27 then $case else
  if $selector = 41 then $case else if $selector = 48 then $case else
  if $selector = 62 then $case else if $selector = 5 then $case else
  if $selector = 19 then $case else if $selector = 26 then $case else
  if $selector = 40 then $case else if $selector = 47 then $case else
  if $selector = 61 then $case else if $selector = 4 then $case else
  if $selector = 18 then $case else if $selector = 25 then $case else
  if $selector = 39 then $case else if $selector = 46 then $case else
  if $selector = 60 then $case else if $selector = 3 then $case else
  if $selector = 17 then $case else if $selector = 24 then $case else
  if $selector = 38 then $case else if $selector = 45 then $case else
  if $selector = 59 then $case else if $selector = 2 then $case else
  if $selector = 16 then $case else if $selector = 23 then $case else
  if $selector = 37 then $case else if $selector = 44 then $case else
  if $selector = 7 then $case else $case)"},
      {"callDepth", 1, "2"},
      {"callDepth", 2, "5"},
      {"callDepth", 2, "zero + 4"},
      {"initialArgument", 10, "7"},
      {"initialArgument", 1, "zero + 7"},
      {"initialArgument", 2, "$constant"},
      {"argument", 2, "7"},
      {"argument", 10, "$parameter$identityOperation"},
      {"argument", 2, "$parameter $operator $parameter"},
      {"argument", 1, "$parameter + 1"},
      {"argument", 1, "(if $parameter $comparison 7 then $parameter else 7)"},
      {"argument", 2, "checksum"},
      {"argument", 2, "ord(getchar())"},
      {"identityOperation", 4, ""},
      {"identityOperation", 2, " + 0"},
      {"identityOperation", 1, " * 1"},
      {"identityOperation", 1, " / 1"},
      {"resultOperation", 3, ""},
      {"resultOperation", 2, "$operator $parameter"},
  };
  return rules;
}

} // namespace dtiger

// Rules for variable and function declarations. A function calls only functions declared before
// it, and each recursive call decrements a depth argument, so every call returns.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getDeclarationRules() {
  static constexpr Production rules[] = {
      {"declarations", 1, "$declaration"},
      {"declarations", 6, R"($declaration
$declaration)"},
      {"declarations", 6, R"($declaration
$declaration
$declaration)"},

      {"declaration", 1, "var @v := 11`int pure intVar: @v`"},
      {"declaration", 16, "var @v := $int`int pure intVar: @v`"},
      {"declaration", 10, "var @c := $int`int pure: @c`"},
      {"declaration", 3, "var @c := $index`int pure index: @c`"},
      {"declaration", 2, "var @v := $int var @v := @v + $int`int pure intVar: @v`"},
      {"declaration", 6, "var @s := $string`string anyString stringVar: @s`"},
      {"declaration", 3, "var @s := $string`string anyString: @s`"},
      {"declaration", 5, "var @a := $ints`ints intsRef intsVar: @a`"},
      {"declaration", 4, "var @a := $ints`ints intsRef: @a`"},
      {"declaration", 5, "var @r := $node`node nodeOrNil nodeRef nodeVar: @r`"},
      {"declaration", 3, "var @r := $node`node nodeOrNil nodeRef: @r`"},
      {"declaration", 3, "var @p := $vec`vec vecVar: @p`"},
      {"declaration", 2, "var @g := matrix[n] of $ints`matrixVar: @g`"},
      {"declaration", 4,
       "var @u := ($statement)`statement: @u := hashInt($int)``condition: (@u = ())`"},

      {"declaration", 20,
       R"(function @f(@a: int, @b: int): int = #{`int pure intVar: @a``int pure: @b`
  let $declarations
  in $statement;
    $int end#}`int: @f($int, $int)``statement: hashInt(@f($int, $int))`)"},
      {"declaration", 12, R"(function @f() = #{
  ($statement)#}`statement: @f()``int: (@f(); $int)`)"},
      {"declaration", 6, "function @f(@a: int): int = #{`int pure: @a`$int#}`int: @f($int)`"},
      {"declaration", 8, R"(function @f(@a: ints, @b: ints, @i: int) = #{
  `ints intsRef: @a``ints intsRef intsVar: @b``int pure index: @i`($statement;
  hashInt(@a[@i]))#}`statement: @f($ints, $ints, $index)`)"},
      {"declaration", 8, R"(function @f(@r: node, @s: string): node = #{
  `node nodeOrNil nodeRef nodeVar: @r``string anyString stringVar: @s`($statement;
  $node)#}`node nodeOrNil: @f($node, $string)``statement: $nodeVar := @f($node, $string)`)"},
      {"declaration", 4, R"(function @f(@s: string): string = #{
  `string anyString: @s`$string#}`string anyString: @f($string)`)"},
      {"declaration", 5, R"(function @f(@p: vec, @q: vec): vec = #{`vec vecVar: @p``vec vecVar: @q`
  vec{x = @p.x + $int, y = @q.y - $int}#}`vec: @f($vec, $vec)`)"},

      // A nested function assigns a variable between two reads, directly or through a sibling.
      {"declaration", 10, R"(var @v := $int`int pure intVar: @v`
function @addToVariable(@a: int): int = #{`int pure: @a`(@v := @v + $int; @a)#}
function @callSibling(@a: int): int = if @a > 0 then @addToVariable(@a) else @v
`int: (@v + @addToVariable($int) + @v)``statement: hashInt(@v - @callSibling($int) * @v)`)"},
      // Recursion in which `inner` accesses the frame of `f` during or after the recursive call.
      {"declaration", 10,
       R"(function @f(@d: int, @a: int): int = #{#6`int pure count: @d``int pure intVar: @a`
  let $declaration
    function @inner(): int = (if @d > 0 then @a := @a + @f(@d - 1, $int); $int)
  in @inner() - @a end#}`int: @f($count, $int)``statement: hashInt(@f($count, $int))`)"},
      {"declaration", 10,
       R"(function @f(@d: int, @a: int): int = #{#6`int pure: @d``int pure intVar: @a`
  let $declaration
    function @inner(@e: int): int =
      if @e > 0 then (@a := @a + @e; @inner(@e - 1)) else @f(@d - 1, @a + $int)
  in if @d = 0 then @a else @inner(@d) end#}
  `int: @f($count, $int)``statement: hashInt(@f($count, $int))`)"},
      {"declaration", 5, R"(function @f(@d: int): int = #{#15`int pure: @d`
  if @d < 2 then $int else @f(@d - 1) $operator @f(@d - 2)#}`int: @f($count)`)"},

      // Tail calls that permute their arguments, some of which are passed on the stack.
      {"declaration", 10, R"(function @f(@d: int, @a: int, @b: int, @r: node): int = #{#6
  `int pure: @a``int pure intVar: @b``node nodeOrNil nodeRef: @r`if @d = 0 then @a - @b + @r.key
  else ($statement;
    @f(@d - 1, @b, @a + $int, $node))#}`int: @f($count, $int, $int, $node)`
`statement: hashInt(@f($count, $int, $int, $node))`)"},
      {"declaration", 10, R"(function @f(@d: int, @s: string): int = #{#6`int pure: @d`
  #(`string anyString: @s`if @d = 0 then size(@s) else @g(@d, $int, 2, $int, 4, 5, $string, @d, 8)#)
function @g(@d: int, @a: int, @b: int, @c: int, @e: int, @h: int, @s: string,
    @i: int, @j: int): int =
  if @j = 8 then @g(@d, @c, @a, @b, @i, @e, @s, @h, 9)
  else (hashInt(@a + 2 * @b + 3 * @c + 4 * @e + 5 * @h + 6 * @i); @f(@d - 1, @s))#}
`int: @f($count, $string)``statement: hashInt(@f($count, $string))`)"},
      {"declaration", 6,
       R"(function @f(@d: int) = #{#6`int pure: @d`if @d > 0 then ($statement; @g(@d - 1))
function @g(@d: int) = if $condition then @f(@d) else (hashInt(@d); @f(@d / 2))#}
`statement: @f($count)`)"},

      // A recursive call initialises a field, with side effects and checks before and after it.
      {"declaration", 10,
       R"(function @f(@d: int): node = #{#6`int pure: @d`if @d = 0 then $nodeOrNil
  else node{key = $int, text = $string, next = @f(@d - 1), data = $ints}#}
`nodeOrNil: @f($count)``statement: hashNodes(@f($count), 7)`)"},
      {"declaration", 10,
       R"(function @f(@l: node, @d: int): node = #{#6if @l = nil | @d = 0 then nil
  `node nodeRef: @l`else if $condition then @f(@l.next, @d - 1)
  else node{key = @l.key + $int, text = @l.text, next = @f(@l.next, @d - 1), data = @l.data}#}
`nodeOrNil: @f($nodeOrNil, $count)``statement: hashNodes(@f($nodeOrNil, 5), 7)`)"},
      {"declaration", 10,
       R"(type @list = {head: int, tail: @list}  type @tree = {left: @tree, key: int, right: @tree}
function @makeList(@d: int): @list = #{#6`int pure: @d`
  if @d = 0 then nil else @list{head = $int, tail = @makeList(@d - 1)}
function @makeTree(@l: @list): @tree = if @l = nil then nil
  else @tree{left = @makeTree(@l.tail), key = @l.head + globalInt,
    right = (globalInt := globalInt + 1; @makeTree(@l.tail))}
function @hashTree(@t: @tree): int = #6
  if @t = nil then 1 else @hashTree(@t.left) * 3 + @t.key + @hashTree(@t.right)#}
`int: @hashTree(@makeTree(@makeList($count)))`
`statement: hashInt(@hashTree(@makeTree(@makeList($count))))`)"},
  };
  return rules;
}

} // namespace dtiger

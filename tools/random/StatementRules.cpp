// Rules for statements: stores to every kind of lvalue, aliases, and objects whose only reference
// is in a register, a frame or an old-generation object.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getStatementRules() {
  static constexpr Production rules[] = {
      {"statement", 1, "globalInt := globalInt + 1"},
      {"statement", 30, "$intVar := $int"},
      {"statement", 20, "hashInt($int)"},
      {"statement", 4, R"(println("{} {}", $int, $shortString))"},
      {"statement", 8, "$intsVar := $ints"},
      {"statement", 10, "$nodeVar := $node"},
      {"statement", 10, "$nodeRef.next := $nodeOrNil"},
      {"statement", 4, "$vecVar := $vec"},
      {"statement", 2, "$matrixVar := matrix[n] of $ints"},
      {"statement", 2, "$nodesVar := nodes[n] of $node"},
      {"statement", 1, "$stringsVar := strings[n] of $string"},
      {"statement", 4, "hashNodes($nodeOrNil, 4)"},
      {"statement", 3, "hashInts($ints, n)"},
      {"statement", 8, "if $condition then $loopExit"},
      {"statement", 2, "if zero$offByOne then exit(7)"},
      {"statement", 2,
       "let var @l: node := if zero$offByOne then nil else $node in @l.key := $int end"},
      {"statement", 15, R"(if $condition then
  ($statement))"},
      {"statement", 15, R"(if $condition then
  ($statement)
else
  ($statement))"},
      {"statement", 50, R"(($statement;
  $statement))"},
      {"statement", 60, R"(let $declarations
in $statement;
  hashInt($int) end)"},
      {"statement", 70, "$loop"},
      {"loopExit", 1, "hashInt(1)"},

      // Variables `a` and `b` that may alias.
      {"statement", 8,
       R"(let var @a := $ints var @b := if $condition then @a else $ints var @i := $index
in @a[@i] := $int; @b[$index] := $int; hashInt(@a[@i]) end)"},
      {"statement", 8,
       R"(let var @a := $node var @b := if $condition then @a else $node `node nodeRef: @b`
in hashInt(@a.key); @b.key := $int; $statement; hashInt(@a.key) end)"},
      {"statement", 8, R"(let var @a := vec{x = $int, y = $int} var @b := @a `vec vecVar: @b`
in $statement;
  hashInt(@a.x); hashInt(@a.y); hashInt(@a = @b) end)"},

      // Objects that only a local variable references, live across allocations.
      {"statement", 10,
       R"(let var @a := makeSequence(n, $int) var @s := concat($shortString, "local string")
  var @r := node{key = $int, text = @s, next = $nodeOrNil, data = makeSequence(n, 5)}
in $statement;
  $nodeVar := $node; hashInts(@a, n); hashNodes(@r, 2) end)"},
      // Young objects that only the old object `old` references.
      {"statement", 10, R"(let var @old := $node
in hashInts(makeSequence(n, 2), n);
  @old.next := node{key = $int, text = concat(longString, $byte), next = nil,
  data = makeSequence(n, 9)};
  @old.data := makeSequence(n, $int);
  $statement;
  hashInts(makeSequence(n, 4), n); hashNodes(@old, 2) end)"},
      // Stores to the newly allocated `r`, with a collection between the allocation and a store.
      {"statement", 6, R"(let var @r := node{key = 0, text = "", next = nil, data = globalInts}
in @r.next := $node; @r.data := makeSequence(n, $int);
  @r.text := concat($shortString, $shortString);
  $nodeVar := @r; hashNodes(@r, 2) end)"},
  };
  return rules;
}

} // namespace dtiger

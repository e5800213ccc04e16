// Rules for the kernels that test object layout, dispatch and scalar replacement of objects. They
// use the nonterminals of ClosureKernelRules.cpp, and these:
//
//   attributesDeclaration  declares attributes, and adds rules to `captured` and `mutation`
//   parentClass            `Root` or one of its subclasses, which have the methods `get` and `set`
//   instance               a new object of such a class
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getClassKernelRules() {
  static constexpr Production rules[] = {
      {"kernelTest", 22, R"(let type unary = int -> int
  $capturesDeclaration
  $rootClassDeclaration
in #(`contextBody: $classKernel`$kernelContext#);
  println("{} {}", checksum, $term) end)"},

      // An initialiser cannot use the attributes, so their rules are added after all initialisers.
      {"attributesDeclaration", 1, ""},
      {"attributesDeclaration", 3,
       "var @x := $initializer`captured: @x``mutation: @x := @x + $term`"},
      {"attributesDeclaration", 2, R"(var @x := $initializer var @s := format("{}", $initializer)
`captured: @x``captured: parse_int(@s, 1)``mutation: @s := format("{}", $term)`)"},
      {"attributesDeclaration", 2, R"(var @r := cell{value = $initializer} var @x := $initializer
`captured: @r.value``captured: @x``mutation: @r := cell{value = $term}``mutation: @x := $term`)"},
      {"attributesDeclaration", 2, R"(var @f := $lambda var @g := $lambda var @u := hashInt(1)
`captured: @f(1)``captured: @g(2)``mutation: @f := @g``mutation: @u := ()`)"},
      {"attributesDeclaration", 2, R"(var @x := $initializer var @a := ints[2] of $initializer
var @y := $initializer var @f := $lambda var @s := "attribute" var @z := $initializer
`captured: (@x - @y + 3 * @z)``captured: @f(@a[1] + size(@s))``mutation: @y := $term`
`mutation: (@a := ints[2] of $term; @s := format("{}", @z))`)"},
      {"initializer", 2, "$constant"},
      {"initializer", 3, "$term"},
      {"initializer", 2, "($mutation; hashInt(5); $term)"},

      {"rootClassDeclaration", 1, R"(class Root { #(var key := $initializer var peer: Root := nil
  var hook := not $attributesDeclaration`captured: key`
  method get(@a: int): int = @a + $term
  method set(@a: int) = (key := key + @a; $mutation)
  method bind(): unary = function (@a: int): int = (self.set(@a); self.get(@a) + $term)#) }
type roots = array of Root`parentClass: Root``instance: new Root`)"},
      {"subclassesDeclaration", 2, "$subclassDeclaration"},
      {"subclassesDeclaration", 4, "$subclassDeclaration\n$subclassesDeclaration"},
      {"subclassDeclaration", 3, R"(class @C extends $parentClass { #($attributesDeclaration
  $overridesDeclaration#) }`parentClass: @C``instance: new @C`)"},
      // The subclass precedes its superclass, and uses an inherited attribute and method.
      {"subclassDeclaration", 1, R"(type @D = class extends @C { #($attributesDeclaration
  `captured: @x``mutation: @x := @x + 1``captured: self.@helper()`$overridesDeclaration#) }
class @C extends $parentClass { var @x := $initializer method @helper(): int = @x + $term }
`parentClass: @D``instance: new @C``instance: new @D`)"},
      {"overridesDeclaration", 1, ""},
      {"overridesDeclaration", 4, "method get(@a: int): int = `captured: key`@a $operator $term"},
      {"overridesDeclaration", 3, R"(`captured: key`method get(@a: int): int = $term - @a
method set(@a: int) = `captured: @a`($mutation; key := self.get($term)))"},
      {"overridesDeclaration", 1, "method bind(): unary = `captured: self.key`$lambda"},

      // Objects that do not escape, with a known class and with one of two.
      {"classKernel", 4, R"(let $subclassesDeclaration
in for @i := 0 to $callDepth do
  let var @o := $instance var @p := if @i $comparison 1 then $instance else $instance
  in @o.set(@i); @p.set(@o.get(1)); hashInt(@p.get(@o.key)); hashInt(@p.key) end end)"},
      {"classKernel", 3, R"(let class @Vector { var x := $initializer var y := 0
    method add(other: @Vector): @Vector =
      let var sum := new @Vector in sum.x := x + other.x; sum.y := y - other.x + $term; sum end }
  var @total := new @Vector var @previous := @total
in for @i := 0 to $callDepth do (@previous := @total; @total := @total.add(new @Vector);
    @previous.y := @i);
  hashInt(@total.x - @total.y + @previous.y); hashInt(@total = @previous) end)"},
      {"classKernel", 5, R"(let $subclassesDeclaration
  var @table := roots[4] of $instance
in @table[1] := $instance; @table[2] := $instance; @table[zero + 3] := $instance; $mutation;
  $useInstances(@table) end)"},
      // Objects that outlive the call or the iteration whose variables their class captures.
      {"classKernel", 5, R"(let var @table := roots[4] of nil
  function @make(@p: int, @q: int): Root = #(`captured: @p``captured: @q``mutation: @q := @q + 1`
    let $capturesDeclaration
      $subclassesDeclaration
      function @create(@d: int): Root = #(`captured: @d`
        if @d > 0 then @create(@d - 1) else let $subclassDeclaration in $instance end#)
      var @o: Root := if @p = 1 then @create(@p) else $instance
    in $mutation; @o end#)
in for @i := 0 to 3 do @table[@i] := @make(@i, $term);
  $useInstances(@table) end)"},
      {"classKernel", 4, R"(let var @table := roots[4] of nil
in for @i := 0 to zero + 3 do #(`captured: @i`let $capturesDeclaration
      $subclassesDeclaration
    in @table[@i] := $instance; $mutation end#);
  $useInstances(@table) end)"},
      // A method creates objects of its own class and of a class that captures `self`.
      {"classKernel", 3, R"(let var @table := roots[4] of nil
  function @make(@p: int): Root = #(`captured: @p``mutation: @p := @p + 1`
    let class @Outer extends Root { var @x := $initializer
        method get(@a: int): int = if @a = 1 then let var @o := new @Outer in @o.get(0) + @x end
          else $term
        method wrap(): Root = #(`captured: @x``mutation: @x := @x + 1`
          let $subclassDeclaration in $instance end#) }
      var @o := new @Outer
    in if @p > 1 then @o.wrap() else @o end#)
in for @i := 0 to 3 do @table[@i] := @make(@i);
  $useInstances(@table) end)"},
      // Old objects are assigned young objects and closures.
      {"classKernel", 3, R"(let $subclassesDeclaration
  var @table := roots[zero + 2] of $instance
in $ageObjects; @table[0].peer := $instance; @table[1].hook := @table[0].peer.bind();
  @table[0].peer.hook := $lambda; @table[1].set(1); $ageObjects;
  hashInt(@table[zero].hook(1) + @table[zero].peer.hook(2) + @table[zero].get(3)) end)"},
      // The receiver is nil in the last iteration, which is seldom executed.
      {"classKernel", 3, R"(let $subclassDeclaration
  var @o: Root := $instance
in @o.peer := $instance;
  for @i := 1 to zero + 2$offByOne do (hashInt(@o.get((print_int(@i); @i))); @o := @o.peer);
  for @i := 1 to zero do hashInt(@o.get(@i) + @o.key) end)"},
      // One call site with 24 targets.
      {"classKernel", 1, R"(let var @l: Root := nil
  function @push(@o: Root) = (@o.peer := @l; @l := @o)
in #(`pushClosure: let class @C extends Root { method get(a: int): int = a + $term } in @push(new @C) end`
  $pushClosures;
  $pushClosures;
  $pushClosures;
  $pushClosures#);
  while @l <> nil do (hashInt(@l.get(3)); @l := @l.peer) end)"},
      // Tail calls through methods with 2 and 11 arguments besides `self`.
      {"classKernel", 3, R"(let class @A { var next: @A := nil var bias := $initializer
    method narrow(d: int, a: int): int = if d <= 0 then a
      else next.wide(d - 1, a, bias, "text", d, 4, secondCell, a + 1, 7, 8, d * 3)
    method wide(d: int, a: int, b: int, s: string, c: int, e: int, r: cell, f: int, g: int,
        h: int, i: int): int =
      next.narrow(d - 1, a + 2 * b + size(s) + 3 * c + 4 * e + r.value + 5 * f + 6 * g + 7 * h - i) }
  class @B extends @A {
    method wide(d: int, a: int, b: int, s: string, c: int, e: int, r: cell, f: int, g: int,
        h: int, i: int): int = next.wide(d - 1, i, a, s, b, c, r, e, f + bias, g, h) }
  var @o := new @A
in @o.next := new @B; @o.next.next := (if zero then new @B else new @A); @o.next.next.next := @o;
  hashInt(@o.narrow($tailCallDepth, $term)) end)"},

      {"useInstances", 1, R"((function (table: roots) = for i := 0 to 7 do
  (table[mod(i, 4)].set(i); hashInt(table[mod(i + 1, 4)].get(i)))))"},
      {"useInstances", 1, R"((function (table: roots) = for i := 0 to 3 do
  let var f := table[i].bind() in hashInt(f(i)); hashInt(table[i].get(1) + table[i].key) end))"},
  };
  return rules;
}

} // namespace dtiger

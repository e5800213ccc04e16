// Rules that add function values to general programs, and the declarations that they share with
// ClassRules.cpp. A closure in a variable can call itself, so a function or method that is called
// indirectly is either a leaf, or evaluates its body only while `useFuel` returns 1.
//
//   unary, action, formatter  values of these function types; each is a valid callee
//   unaryVar, actionVar       assignable lvalues
//   unaryLambda, actionLambda anonymous functions
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getClosureRules() {
  static constexpr Production rules[] = {
      {"extensionDeclaration", 1, R"(var fuel := 60
function useFuel(): int = (fuel := fuel - 1; fuel > 0)
type unary = int -> int  type action = () -> ()  type formatter = (string, node) -> string
type unaries = array of unary  type handler = {apply: unary, run: action}
function negate(a: int): int = -a
function getText(s: string, r: node): string = r.text
function applyTwice(f: unary, a: int): int = f(f(a))
function foldRange(f: unary, count: int, a: int): int =
  if count = 0 then a else foldRange(f, count - 1, f(a) + count)
function compose(f: unary, g: unary): unary =
  function (a: int): int = if useFuel() then f(g(a)) else a
function makeCounter(total: int): unary = function (a: int): int = (total := total + a; total)
class Base {
  var value := globalInt  var label := "base"  var link: Base := nil  var callback := negate
  method compute(a: int): int = a + value
  method update() = value := value + 1
  method describe(s: string): string = label
  method getFunction(): unary = function (a: int): int = (value := value - a; value) }
class Middle extends Base { var weight := 3  var row := globalInts
  method compute(a: int): int = a * weight + row[0]
  method update() = (weight := weight + value; label := "middle") }
class Leaf extends Middle { var suffix := "leaf"
  method describe(s: string): string = truncateString(concat(s, suffix)) }
type objects = array of Base
var globalUnary := makeCounter(1) `unary unaryVar: globalUnary`
var globalAction := function () = hashInt(3) `action actionVar: globalAction`
var globalFormatter := getText `formatter formatterVar: globalFormatter`
var globalUnaries := unaries[n] of negate
var globalHandler := handler{apply = not, run = flush}
var globalObject: Base := new Middle `object objectRef objectVar: globalObject`
var globalObjects := objects[n] of new Leaf)"},
      // These call the closures and objects that earlier tests stored.
      {"test", 3, R"((fuel := 60; $statement;
  globalAction(); globalHandler.run(); globalObject.update();
  for i := 0 to n - 1 do (hashInt(globalUnaries[i](i)); hashInt(globalObjects[i].compute(i)));
  println("{} {} {}", checksum, globalUnary(1), globalHandler.apply(2))))"},
      {"test", 3, R"((fuel := 60; $statement;
  hashString(globalFormatter("text", globalNode)); hashString(globalObject.describe("text"));
  println("{} {} {}", checksum, globalObject.compute(1), globalObject.callback(2))))"},

      {"unaryLambda", 1, "(function (a: int): int = a + globalInt)"},
      {"unaryLambda", 10, "(function (@a: int): int = #{`int pure: @a`$pure#})"},
      {"unaryLambda", 30,
       "(function (@a: int): int = #{`int pure intVar: @a`if useFuel() then $int else @a#})"},
      {"actionLambda", 1, "(function () = globalInt := globalInt + 2)"},
      {"actionLambda", 10, "(function () = #{if useFuel() then $intVar := $int#})"},
      {"actionLambda", 30, "(function () = #{if useFuel() then ($statement)#})"},

      {"unary", 3, "negate"},
      {"unary", 2, "not"},
      {"unary", 60, "$unaryLambda"},
      {"unary", 20, "$unaryVar"},
      {"unary", 8, "makeCounter($int)"},
      {"unary", 8, "compose($unary, $unary)"},
      {"unary", 8, "(if $condition then $unary else $unary)"},
      {"unary", 20, "(let $declaration in $unaryLambda end)"},
      {"unaryVar", 20, "globalUnaries[$index]"},
      {"unaryVar", 10, "globalHandler.apply"},
      {"action", 2, "flush"},
      {"action", 50, "$actionLambda"},
      {"action", 15, "$actionVar"},
      {"actionVar", 15, "globalHandler.run"},
      {"formatter", 5, "getText"},
      {"formatter", 60, R"((function (@s: string, @r: node): string =
  #{`string anyString stringVar: @s``node nodeOrNil nodeRef: @r`if useFuel() then $string else @s#}))"},

      {"int", 30, "$unary($int)"},
      {"int", 5, "applyTwice($unary, $int)"},
      {"int", 5, "foldRange($unary, $count, $int)"},
      // The callee is read before the argument assigns it.
      {"int", 4, "globalUnary((globalUnary := $unary; $int))"},
      {"string", 12, "$formatter($string, $node)"},
      {"statement", 25, "$unaryVar := $unary"},
      {"statement", 15, "$actionVar := $action"},
      {"statement", 5, "$formatterVar := $formatter"},
      {"statement", 15, "$action()"},
      {"statement", 4, "globalHandler := handler{apply = $unary, run = $action}"},
      {"statement", 20, R"(let $declarations
in $unaryVar := $unaryLambda; $actionVar := $actionLambda;
  $statement end)"},
      {"loop", 12, R"(for @i := 0 to n - 1 do #8`int pure index: @i``loopExit: break`
  let $declaration
  in globalUnaries[@i] := $unaryLambda; $statement end)"},

      {"declaration", 8, "var @f := $unary`unary unaryVar: @f``int: @f($int)`"},
      {"declaration", 8, "var @f := $unary`unary: @f``int: @f($int)`"},
      {"declaration", 5, "var @f := $action`action actionVar: @f``statement: @f()`"},
      // These functions are not stored, so they need no fuel.
      {"declaration", 10, R"(var @f := function (@a: int): int = #{`int pure intVar: @a`($statement;
  $int)#}`int: @f($int)``int: applyTwice(@f, $int)``statement: hashInt(@f($int))`)"},
      {"declaration", 8, R"(function @f(@g: unary, @a: int): int = #{`int pure: @a``int: @g($int)`
  ($statement;
  @g($int))#}`int: @f($unary, $int)``statement: hashInt(@f($unaryLambda, $int))`)"},
      {"declaration", 8, R"(function @f(@a: int): int = #{`int pure intVar: @a`
  if useFuel() then ($statement; $int) else @a#}`unary: @f``statement: $unaryVar := @f`)"},
      {"declaration", 12, R"(function @f(@a: int, @s: string, @r: node): unary = #{
  `int pure intVar: @a``string anyString stringVar: @s``node nodeOrNil nodeRef: @r`let $declarations
    var @g := $unaryLambda
  in $statement; @g end#}`unary: @f($int, $string, $node)`
`statement: $unaryVar := @f($int, $string, $node)`)"},
  };
  return rules;
}

} // namespace dtiger

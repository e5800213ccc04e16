// Rules that add objects to general programs. Every class descends from `Base`, which
// ClosureRules.cpp declares, and may be declared in any function, method or loop.
//
//   object, objectOrNil   an expression whose type is Base or a subclass
//   objectRef, objectVar  an lvalue to select a member from, and an assignable one of type Base
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getClassRules() {
  static constexpr Production rules[] = {
      {"object", 8, "(new Base)"},
      {"object", 8, "(new Leaf)"},
      {"object", 20, "$objectVar"},
      {"object", 10, "(if $condition then $object else $object)"},
      {"object", 10, "let var @o: Base := $objectOrNil in if @o = nil then $object else @o end"},
      {"object", 10, "let var @o := $object in @o.value := $int; @o.callback := $unary; @o end"},
      {"objectOrNil", 5, "(if 1 then nil else globalObject)"},
      {"objectOrNil", 20, "$object"},
      {"objectOrNil", 30, "$objectRef.link"},
      {"objectRef", 20, "$objectVar"},
      {"objectVar", 20, "globalObjects[$index]"},
      {"superclass", 10, "Base"},
      {"superclass", 5, "Middle"},
      {"superclass", 5, "Leaf"},

      {"intVar", 12, "$objectRef.value"},
      {"stringVar", 8, "$objectRef.label"},
      {"unaryVar", 12, "$objectRef.callback"},
      {"unary", 8, "$objectRef.getFunction()"},
      {"int", 20, "$objectRef.compute($int)"},
      {"int", 10, "let var @o := $object in @o.compute($int) + @o.value end"},
      // The receiver is read before the argument assigns it.
      {"int", 3, "globalObject.compute((globalObject := $object; $int))"},
      {"string", 10, "$objectRef.describe($string)"},
      {"condition", 4, "($objectVar = $objectOrNil)"},
      {"statement", 20, "$objectVar := $object"},
      {"statement", 8, "$objectRef.link := $objectOrNil"},
      {"statement", 15, "$objectRef.update()"},
      {"statement", 8, R"(let var @o: Base := if zero$offByOne then nil else $object
in hashInt(@o.compute((print("argument"); $int))) end)"},
      {"statement", 25, R"(let $classDeclaration
in $objectVar := $object; $statement end)"},

      {"declaration", 6, "var @o: Base := $object`object objectRef objectVar: @o`"},
      {"declaration", 6, "var @o := $object`object objectRef: @o`"},
      {"declaration", 30, "$classDeclaration"},
      {"classDeclaration", 1, "class @C extends Middle {}`object: (new @C)``superclass: @C`"},
      {"classDeclaration", 10, R"(class @C extends $superclass { #{var @x := $int
  method compute(@a: int): int = `int pure intVar: @x``int pure: @a``object objectRef: self`
    if useFuel() then $int else @x #}}`object: (new @C)``superclass: @C`
`statement: $objectVar := new @C`)"},
      {"classDeclaration", 20, R"(class @C extends $superclass { #{var @x := $int var @s := $string
  var @r := $node `int pure intVar: value``int pure intVar: @x``string anyString stringVar: @s`
  `node nodeOrNil nodeRef nodeVar: @r``object objectRef: self``unary unaryVar: callback`
  method update() = if useFuel() then ($statement)
  $methodDeclaration#} }`object: (new @C)``superclass: @C`
`statement: ($objectVar := new @C; $objectRef.update())`)"},
      // The subclass precedes its superclass, which has a method that Base lacks.
      {"classDeclaration", 15, R"(#{class @D extends @C { var @f := $unary var @a := $ints
  method @run(@b: int): int = #(`int pure: @b``unary unaryVar: @f``ints intsRef intsVar: @a`
    `int pure intVar: @x`if useFuel() then ($statement; $int) else @b#) }
class @C extends $superclass { var @x := $int
  method @run(@b: int): int = @x - @b
  method compute(@b: int): int = self.@run(@b) + 1 }#}`object: (new @D)``superclass: @D`
`int: let var @o := if $condition then new @C else new @D in @o.@run($int) + @o.@x end`
`statement: $objectVar := (if $condition then new @C else new @D)`)"},
      {"methodDeclaration", 1, ""},
      {"methodDeclaration", 10,
       "method compute(@a: int): int = #(`int pure intVar: @a`if useFuel() then $int else @a#)"},
      {"methodDeclaration", 10, R"(method describe(@s: string): string =
  #(`string anyString stringVar: @s`if useFuel() then $string else @s#))"},
      {"methodDeclaration", 10, "method getFunction(): unary = $unaryLambda"},
  };
  return rules;
}

} // namespace dtiger

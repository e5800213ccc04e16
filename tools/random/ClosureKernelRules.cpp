// Rules for the kernels that test closure conversion and the analysis of call targets. Unlike in a
// general program, a call here has few possible targets, and many closures do not escape. A closure
// calls only closures that were created before it, or decrements a depth, so every call returns.
//
//   captured            an int that reads a variable in scope; `term` combines several
//   mutation            a statement that assigns a variable in scope
//   captureDeclaration  declares a variable or a function, and adds rules to both of the above
//   lambda              an anonymous function of type `unary`
//   storeClosure        an lvalue that outlives the scope of the closure stored in it
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getClosureKernelRules() {
  static constexpr Production rules[] = {
      {"kernelTest", 30, R"(let type unary = int -> int  type unaries = array of unary
  $capturesDeclaration
in #(`contextBody: $closureKernel`$kernelContext#);
  println("{} {}", checksum, $term) end)"},
      {"kernelTest", 1, "let var @f := function () = $kernelTest\nin @f() end"},

      // The variables of a kernel belong to the main program, a loop, a function or a method.
      {"kernelContext", 4, "$contextBody"},
      {"kernelContext", 2, "for @i := 0 to zero + 1 do `captured: @i`\n  $contextBody"},
      {"kernelContext", 2, R"(let function @run(@p: int, @q: int) =
  #(`captured: @p``captured: @q``mutation: @q := @q + $term`$contextBody#)
in @run($initialArgument, $term) end)"},
      {"kernelContext", 2, R"(let function @run(@d: int) = if @d > 0 then
  #(`captured: @d`(@run(@d - 1); $contextBody; hashInt(@d))#)
in @run(zero + 2) end)"},
      {"kernelContext", 1, R"(let class @Runner { var @x := $term
  method run() = #(`captured: @x``mutation: @x := @x + $term`$contextBody#) }
  var @o := new @Runner
in @o.run(); hashInt(@o.@x) end)"},

      {"captured", 2, "3"},
      {"captured", 2, "checksum"},
      {"term", 1, "$constant"},
      {"term", 6, "$captured"},
      {"term", 6, "($captured $operator $captured)"},
      {"term", 1, "($captured + 3 * $captured + 5 * $captured + 7 * $captured - $captured)"},
      {"mutation", 4, "hashInt(2)"},
      {"lambda", 1, "(function (@a: int): int = @a $operator $constant)"},
      {"lambda", 5, "(function (@a: int): int = @a $operator $term)"},
      {"lambda", 4, "(function (@a: int): int = `captured: @a`($mutation; @a + $term))"},
      {"lambda", 1, R"((function (@a: int): int = let `captured: @a``mutation: @a := @a + 1`
  var @inner := $lambda in @inner($term) + @a end))"},

      {"capturesDeclaration", 1, ""},
      {"capturesDeclaration", 3, "$captureDeclaration"},
      {"capturesDeclaration", 5, "$captureDeclaration\n$capturesDeclaration"},
      {"captureDeclaration", 4, "var @c := $term`captured: @c`"},
      {"captureDeclaration", 6, "var @v := $term`captured: @v``mutation: @v := @v * 3 + $term`"},
      {"captureDeclaration", 2,
       "var @s := format(\"text {}\", $term)`captured: (size(@s) + ord(substring(@s, 5, 1)))`"},
      {"captureDeclaration", 2, R"(var @s := format("{}", $term)`captured: parse_int(@s, 1)`
`mutation: @s := format("{}", $term)`)"},
      {"captureDeclaration", 2,
       "var @a := ints[3] of $term`captured: @a[1]``mutation: @a[1] := @a[2] + $term`"},
      {"captureDeclaration", 2, R"(var @r := cell{value = $term}`captured: @r.value`
`mutation: @r := cell{value = @r.value + $term}`)"},
      {"captureDeclaration", 1, "var @u := ($mutation)`captured: (@u = ())``mutation: @u := ()`"},
      {"captureDeclaration", 2, "var @g := $lambda`captured: @g(2)`"},
      {"captureDeclaration", 1, R"(var @h := $lambda var @g := not`captured: @g(zero)`
`mutation: @g := @h`)"},
      {"captureDeclaration", 3,
       "function @f(@a: int): int = ($mutation; @a + $term)`captured: @f(1)`"},
      {"captureDeclaration", 1, R"(class @C { var x := $term method get(): int = x + $term }
var @o := new @C`captured: @o.get()``mutation: @o := new @C``mutation: @o.x := $term`)"},

      // Closures that do not escape.
      {"closureKernel", 3, R"(let $capturesDeclaration
  var @f := $lambda var @alias := @f
in hashInt(@f($term)); $mutation; hashInt(@alias($term)); hashInt($lambda($term)) end)"},
      {"closureKernel", 3, R"(let $capturesDeclaration
  var @f := if $term $comparison $term then $lambda else $lambda
in for @i := 0 to $callDepth do (hashInt(@f(@i)); if @i = 1 then @f := $lambda; $mutation) end)"},
      // A function value holds a frame or an environment, and the slot is assigned after its
      // creation.
      {"closureKernel", 5, R"(let $higherOrderDeclaration
  function @adder(@b: int): unary = function (@a: int): int = @a + @b
  function @run(@p: int, @q: int): int = let `slot: @v``parameter: @p``parameter: @q`var @v := 3
      var @u := $slotAssignment
      function @read(@a: int): int = @a + @v
      var @f := if @p > 2 then (print("a"); @adder(@q)) else (print("b"); @read)
    in $slotAssignment; $higherOrderFunction(2, @f, @f) end
in for @i := 0 to zero + 3 do hashInt(@run(@i, @i + 6)) end)"},
      // A higher-order function with known arguments, which it may pass on, swap, wrap or capture.
      {"closureKernel", 24, R"(let $higherOrderDeclaration
  $capturesDeclaration
in hashInt($higherOrderFunction($callDepth, $lambda, $lambda)); $mutation;
  hashInt($higherOrderFunction($callDepth, $lambda, not)) end)"},
      {"higherOrderDeclaration", 1, R"(function @apply(d: int, f: unary, g: unary): int =
  #(`recursiveFunction: @apply`$higherOrderBody#)`higherOrderFunction: @apply`)"},
      {"higherOrderBody", 2, "f(g(d))"},
      {"higherOrderBody", 2, "let var a := 0 in for i := 0 to d do a := f(a) + g(i); a end"},
      {"higherOrderBody", 6, "if d = 0 then g(1) else f($recursiveFunction(d - 1, $functionPair))"},
      {"higherOrderBody", 4,
       "if d = 0 then g(1) else (hashInt(f(d)); $recursiveFunction(d - 1, $functionPair))"},
      {"higherOrderBody", 4, R"(let function visit(e: int): int =
  if e <= 0 then g(d) else f(visit(e - 1)) + visit(e - 3) in visit(d) end)"},
      {"higherOrderBody", 2, R"(let function visit(e: int): int = if d = 0 then f(e)
  else $recursiveFunction(d - 1, $functionPair) + g(e) in visit(1) - visit(2) end)"},
      {"higherOrderBody", 2, "(hashInt(f(d)); if d > 2 then f := g; f(d))"},
      {"functionPair", 4, "f, g"},
      {"functionPair", 2, "g, f"},
      {"functionPair", 1, "f, not"},
      {"functionPair", 2, "(function (a: int): int = f(a) + d), g"},

      // Closures that escape, and are called after the scope of their variables has ended.
      {"closureKernel", 6, R"(let function @make(@p: int, @q: int): unary =
    #(`captured: @p``captured: @q``mutation: @q := @q + $term`let $capturesDeclaration
      var @f := $lambda
    in $mutation; @f end#)
  var @first := @make($term, 1) var @second := @make(2, $term)
in hashInt(@first(1)); hashInt(@second(2)); $mutation; hashInt(@first(3)); hashInt(@make(4, 5)(6))
end)"},
      {"closureKernel", 10, R"(let $closureStoreDeclaration
in for @i := 0 to zero + 2 do #(`captured: @i``storeIndex: @i`let $capturesDeclaration
    in $ageObjects; $storeClosure := $lambda; $mutation; $storeClosure := $lambda end#);
  $ageObjects; $callStoredClosures; $mutation; $callStoredClosures end)"},
      {"closureKernel", 4, R"(let $closureStoreDeclaration
  function @fill(@d: int) = if @d >= 0 then #(`captured: @d``storeIndex: @d`let $capturesDeclaration
    in $storeClosure := $lambda; @fill(@d - 1); $mutation; $storeClosure := $lambda end#)
in @fill(zero + 2); $ageObjects; $callStoredClosures; $callStoredClosures end)"},
      {"closureKernel", 3, R"(let $closureStoreDeclaration
  var @i := 0
in while @i < 3 do #(`captured: @i``storeIndex: @i`let $capturesDeclaration
    in $storeClosure := $lambda; @i := @i + 1 end#);
  $callStoredClosures end)"},
      {"closureStoreDeclaration", 2, R"(var @table := unaries[3] of not
`storeClosure: @table[$storeIndex]``callStoredClosures: for i := 0 to 2 do hashInt(@table[i](i))`)"},
      {"closureStoreDeclaration", 1, R"(var @f := not var @g := not
`storeClosure: @f``storeClosure: @g``callStoredClosures: hashInt(@f(1) - @g(2))`)"},
      {"closureStoreDeclaration", 1, R"(type @pair = {f: unary, key: int, g: unary}
var @r := @pair{f = not, key = 1, g = not}
`storeClosure: @r.f``storeClosure: @r.g``callStoredClosures: hashInt(@r.f(@r.key) - @r.g(2))`)"},
      {"closureStoreDeclaration", 1, R"(class @Holder { var f := not var g := not
  method run() = hashInt(f(1) - self.g(2)) }
var @o := new @Holder`storeClosure: @o.f``storeClosure: @o.g``callStoredClosures: @o.run()`)"},
      // Allocates enough for a collection, which promotes the live objects.
      {"ageObjects", 6, "()"},
      {"ageObjects", 1, R"(let type @rows = array of ints var @m := @rows[zero + 1] of indices
in for @i := 1 to 30 do @m[zero] := ints[100000] of 0; hashInt(@m[0][0]) end)"},

      // Escaping functions that call outer, sibling, mutually recursive and nested functions.
      {"closureKernel", 6, R"(let function @make(@p: int): unary = #(`captured: @p`
    let $capturesDeclaration
      function @even(@d: int): int = if @d <= 0 then $term else ($mutation; @odd(@d - 1) + 1)
      function @odd(@d: int): int = #(`captured: @d`let $captureDeclaration
          function @nested(@e: int): int = if @e > 0 then @nested(@e - 1) + $term else @even(@d - 1)
        in @nested(1) end#)
      function @select(@d: int): unary = if @d > 0 then @select(@d - 1) else @odd
    in hashInt(@even(1));
      #(`escapingFunction: @even``escapingFunction: @select(@p)`
      `escapingFunction: function (@a: int): int = @odd(@a) + $term`$escapingFunction#) end#)
  var @first := @make(1) var @second := @make(zero + 2)
in hashInt(@first($callDepth)); hashInt(@second(3)); hashInt(@first(2)) end)"},
      {"closureKernel", 3, R"(let type @curried = int -> int -> unary  type @partial = int -> unary
  var @f: @curried := function (@a: int): @partial = #(`captured: @a``mutation: @a := @a + 1`
    function (@b: int): unary = `captured: @b`let $capturesDeclaration in $lambda end#)
  var @g := @f($term)
in hashInt(@g(1)(2)); hashInt(@g(3)(4)); hashInt(@f(5)(6)(7)) end)"},
      // A recursive function type.
      {"closureKernel", 2, R"(let type @state = int -> @state
  function @make(@p: int): @state = function (@a: int): @state = #(`captured: @p``captured: @a`
    ($mutation; hashInt($term); if @a = 1 then @stop else @make(@p + @a))#)
  function @stop(@a: int): @state = (hashInt(@a); @make(@a))
  var @s := @make($term)
in for @i := 0 to $callDepth do @s := @s(@i) end)"},
      {"closureKernel", 3, R"(let function @sum(@d: int, @k: unary): int = #(`captured: @d`
    if @d = 0 then @k($term) else @sum(@d - 1, function (@a: int): int = @k(@a + $term))#)
in hashInt(@sum(20 * ($callDepth), $lambda)) end)"},

      {"closureKernel", 3, R"(let type @binary = (int, int) -> int  type @reader = string -> int
  function @combine(@f: @binary, @g: @reader): int = @f($term, @g(format("{}", $term)))
  var @convert := if zero then chr else function (@a: int): string = format("<{}>", @a)
  var @join := concat var @slice := substring var @write := print var @writeInt := print_int
in hashInt(@combine($binaryBuiltin, size)); hashInt(@combine($binaryBuiltin, ord));
  @write(@slice(@join(@convert($term), "text"), 1, 5)); @writeInt($term) end)"},
      {"binaryBuiltin", 1, "bit_xor"},
      {"binaryBuiltin", 1, "shift_left"},
      {"binaryBuiltin", 1, "(if checksum > 0 then bit_and else shift_right)"},
      {"binaryBuiltin", 1, "(if checksum > 0 then bit_or else libraryMod)"},

      // One call site with 24 targets.
      {"closureKernel", 1, R"(let type @list = {f: unary, next: @list} var @l: @list := nil
  function @push(@f: unary) = @l := @list{f = @f, next = @l}
in #(`pushClosure: @push($lambda)`$pushClosures;
  $pushClosures;
  $pushClosures;
  $pushClosures#);
  while @l <> nil do (hashInt(@l.f(3)); @l := @l.next) end)"},
      {"pushClosures", 1,
       "$pushClosure; $pushClosure; $pushClosure;\n$pushClosure; $pushClosure; $pushClosure"},

      // Tail calls through closures, between functions with 2 and 12 arguments.
      {"closureKernel", 4, R"(let
  type @wide = (int, int, int, string, int, int, int, cell, int, int, int, int) -> int
  type @narrow = (int, int) -> int  type @links = {wide: @wide, narrow: @narrow}
  var @bias := $term
  function @finish(d: int, a: int): int = a
  function @rotate(d: int, a: int, b: int, s: string, c: int, e: int, f: int, r: cell, g: int,
      h: int, i: int, j: int): int = a + b + size(s) + c + e + f + r.value + g + h + i + j
  var @next := @links{wide = @rotate, narrow = @finish}
in @next.narrow := (function (d: int, a: int): int = if d <= 0 then a
    else @next.wide(d - 1, a, @bias, "text", d, 4, 5, secondCell, a + 1, 7, 8, d * 3));
  if zero = 0 then @next.wide := (function (d: int, a: int, b: int, s: string, c: int, e: int,
      f: int, r: cell, g: int, h: int, i: int, j: int): int =
    if d <= 0 then @rotate(d, a, b, s, c, e, f, r, g, h, i, j)
    else if mod(d, 3) then @next.wide(d - 1, j, a, s, b, c, e, r, f, g + @bias, h, i)
    else @next.narrow(d - 1, a + 2 * b + 3 * c + 4 * e + 5 * f + 6 * g + 7 * h + 8 * i + 9 * j));
  hashInt(@next.narrow($tailCallDepth, $term)) end)"},
      {"tailCallDepth", 1, "7"},
      {"tailCallDepth", 2, "zero + 20000"},
  };
  return rules;
}

} // namespace dtiger

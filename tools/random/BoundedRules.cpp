// The top-level rules of a bounded program, and its workloads other than chains (ChainRules.cpp).
// The live data of such a program stays under two thirds of the heap limit in its first line,
// given what docs/runtime.md guarantees about roots. Each workload allocates more than that limit,
// so a stale root or a fragmented heap terminates the program with "out of memory".
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getBoundedRules() {
  static constexpr Production rules[] = {
      // `compare` reads the limit and the level from the first line.
      {"boundedProgram", 2, R"(/* Runs within TIGER_MAX_HEAP=1M from -O0 on. */
`firstWorkload: $chainWorkload`$boundedBody)"},
      {"boundedProgram", 1,
       "/* Runs within TIGER_MAX_HEAP=1M from -O1 on: a variable is not a root after its last use. "
       "*/\n`firstWorkload: $lastUseWorkload`$boundedBody"},
      {"boundedBody", 1, R"(let $commonDeclaration
  $chainTypeDeclaration
  var garbage := ints[0] of 0
in
  #(`workload: $firstWorkload`$workloadContext#);
  println("{}", checksum);
  #(`workload: $secondWorkload`$workloadContext#);
  println("{} {}", checksum, garbage = ints[0] of 0)
end
)"},
      {"secondWorkload", 4, "$chainWorkload"},
      {"secondWorkload", 3, "$phaseWorkload"},
      {"secondWorkload", 1, "$windowWorkload"},
      {"secondWorkload", 1, "$largeObjectWorkload"},

      // The variables of a workload are those of the main program, of a function that is inlined,
      // or of a recursive one that is not.
      {"workloadContext", 3, "$workload"},
      {"workloadContext", 2, R"(let function @runWorkload() =
  $workload
in @runWorkload() end)"},
      {"workloadContext", 2, R"(let function @runWorkload(depth: int) =
  if depth > 0 then (@runWorkload(depth - 1); hashInt(depth); @runWorkload(-1)) else if depth = 0 then
  $workload
in @runWorkload(zero + 2) end)"},
      {"workloadContext", 1, R"(for @i := 0 to zero do
  $workload)"},

      // Each phase allocates 480 KB of objects of one layout, and retains a few at a fixed stride.
      {"phaseWorkload", 1, R"(let var phaseBytes := 480000 var survivorCount := $survivorCount
  $phaseDeclaration
in let $phaseDeclaration
  in let $phaseDeclaration
    in hashSurvivors(survivors) end;
    hashSurvivors(survivors) end;
  hashSurvivors(survivors)
end)"},
      {"survivorCount", 1, "20"},
      {"survivorCount", 1, "zero + 45"},
      {"survivorCount", 1, "120"},
      {"phaseDeclaration", 3, R"(#($cellTypeDeclaration
  function hashSurvivors(c: cell) = while c <> nil do (hashInt(c.value); c := c.next)
  var survivors := let var list: cell := nil var cellCount := phaseBytes / $cellSize in
    for i := 1 to cellCount do list := cell{value = i, next = list$cellFields};
    let var cursor := list in while cursor <> nil do
      if cursor.next <> nil & mod(cursor.next.value, cellCount / survivorCount) <> 0
      then cursor.next := cursor.next.next else cursor := cursor.next end;
    list end#))"},
      {"phaseDeclaration", 2, R"(#($elementTypeDeclaration
  function hashSurvivors(t: table) = for i := 0 to survivorCount - 1 do $hashElement
  var survivors := let var stride := phaseBytes / $elementSize / survivorCount
    var allElements := table[stride * survivorCount] of $emptyElement
    var retainedElements := table[survivorCount] of $emptyElement in
    for i := 0 to stride * survivorCount - 1 do allElements[i] := $newElement;
    for i := 0 to survivorCount - 1 do retainedElements[i] := allElements[i * stride];
    retainedElements end#))"},
      {"cellTypeDeclaration", 1,
       "type cell = {value: int, next: cell}`cellSize: 16``cellFields: `"},
      {"cellTypeDeclaration", 1,
       "type cell = {value: int, next: cell, a: int, b: int}"
       "`cellSize: 24``cellFields: , a = i, b = i`"},
      {"cellTypeDeclaration", 1,
       "type cell = {value: int, next: cell, data: ints}"
       "`cellSize: 24``cellFields: , data = garbage`"},
      {"cellTypeDeclaration", 1,
       "type cell = {value: int, next: cell, text: string}"
       "`cellSize: 32``cellFields: , text = \"cell\"`"},
      {"cellTypeDeclaration", 1,
       "type cell = {value: int, next: cell, a: string, b: string, c: cell}"
       "`cellSize: 56``cellFields: , a = \"a\", b = \"b\", c = nil`"},

      // `elementSize` is an upper bound, which includes size class rounding and the table's slot.
      {"elementTypeDeclaration", 1, R"(type table = array of ints var length := $elementLength
`elementSize: (5 * length + 32)``emptyElement: garbage``newElement: ints[length] of i`
`hashElement: hashInt(t[i][0] + t[i][length - 1])`)"},
      {"elementTypeDeclaration", 1, R"(type table = array of string var length := $elementLength
var text := "the quick brown fox jumps over the lazy dog, again and again"
`elementSize: (2 * length + 40)``emptyElement: ""`
`newElement: concat(chr(mod(i, 256)), substring(text, mod(i, 7), length))`
`hashElement: hashInt(ord(t[i]) + ord(substring(t[i], length, 1)))`)"},
      {"elementLength", 1, "3"},
      {"elementLength", 1, "zero + 10"},
      {"elementLength", 1, "22"},
      {"elementLength", 1, "zero + 50"},

      {"windowWorkload", 2, R"(let $elementTypeDeclaration
  var windowSize := $windowSize var t := table[windowSize] of $emptyElement
in for i := 0 to 3000000 / $elementSize do t[mod(i, windowSize)] := $newElement;
  for i := 0 to windowSize - 1 do $hashElement
end)"},
      {"windowWorkload", 1, R"(let var text := "" var windowSize := $windowSize + 200
in for i := 1 to 12000 do
  (text := concat(text, concat(chr(mod(i, 256)), "0123456789"));
   if size(text) > windowSize then text := substring(text, size(text) - windowSize, windowSize);
   hashInt(ord(text)))
end)"},
      {"windowSize", 1, "2"},
      {"windowSize", 1, "zero + 17"},
      {"windowSize", 1, "600"},

      // The heap can hold only one of these arrays.
      {"largeObjectWorkload", 1, R"(for @i := 1 to $largeObjectCount do
  ($largeObjectScope;
   $largeObjectScope))"},
      {"largeObjectCount", 1, "2"},
      {"largeObjectCount", 1, "zero + 2"},
      {"largeObjectScope", 1, R"(let var @a := ints[140000] of checksum
in for @i := 0 to zero + 9 do (garbage := ints[2] of @a[@i]; hashInt(@a[@i + 1])) end)"},
      {"largeObjectScope", 1, R"(while 1 do let var @a := ints[140000] of checksum
  function @hashElements(n: int) = if n > 0 then (@hashElements(n - 1); hashInt(@a[n]); @hashElements(n - 2))
in @hashElements(zero + 3); if zero = 0 then break end)"},
      {"largeObjectScope", 1, R"(let var @a := ints[140000] of checksum var @last := @a[zero + 9]
in @a := ints[1] of 1; @a := ints[140000] of 2; hashInt(@last + @a[zero]) end)"},
  };
  return rules;
}

} // namespace dtiger

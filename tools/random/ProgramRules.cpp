// The top-level rules of a general program: types, helper functions, a global variable of each
// type, random declarations and tests, and finally a checksum of the global variables.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getProgramRules() {
  static constexpr Production rules[] = {
      // Kernel programs use these too. `zero` is read from the input, so it is not a constant.
      // `libraryMod` keeps the builtin accessible, which the non-negative `mod` below shadows.
      {"commonDeclaration", 1, R"(type ints = array of int
  function libraryMod(a: int, b: int): int = mod(a, b)
  var zero := $inputZero  var minInt := -2147483647 - 1  var checksum := 0
  function hashInt(v: int) = checksum := checksum * 31 + v
  function mod(v: int, m: int): int = let var r := v - v / m * m in r + (r < 0) * m end)"},
      // Range analysis can bound the first value by 0..256, but not the second.
      {"inputZero", 1, "ord(getchar()) + 1"},
      {"inputZero", 1, "(ord(getchar()) + 1) * 123456789"},
      {"generalProgram", 1, R"(let $commonDeclaration
  type matrix = array of ints  type strings = array of string
  type node = {key: int, text: string, next: node, data: ints}  type nodes = array of node
  type vec = {x: int, y: int}  type unit = {}
  var n := $minArrayLength
  function truncateString(s: string): string =
    if size(s) > 600 then substring(s, size(s) - 99, 99) else s
  function hashString(s: string) = for i := 0 to size(s) - 1 do hashInt(ord(substring(s, i, 1)))
  function hashInts(a: ints, length: int) = for i := 0 to length - 1 do hashInt(a[i])
  function hashNodes(l: node, maxCount: int) = if l <> nil & maxCount > 0 then
    (hashInt(l.key); hashString(l.text); hashInts(l.data, n); hashNodes(l.next, maxCount - 1))
  function makeSequence(length: int, step: int): ints =
    let var a := ints[length] of 0 in for i := 0 to length - 1 do a[i] := i * step + 1; a end
  var longString :=
    let var s := "" in for i := 1 to 15 do s := concat(s, "the quick brown fox "); s end
  var globalInt := $constant `int pure intVar: globalInt`
  var globalString := "word" `string anyString stringVar: globalString`
  var globalInts := makeSequence(n, 3) `ints intsRef intsVar: globalInts`
  var globalMatrix := matrix[n] of globalInts `matrixVar: globalMatrix`
  var globalNode := node{key = 1, text = "first", next = nil, data = makeSequence(n, -7)}
  `node nodeOrNil nodeRef nodeVar: globalNode`
  var globalStrings := strings[n] of "w" `stringsVar: globalStrings`
  var globalNodes := nodes[n] of globalNode `nodesVar: globalNodes`
  var globalVec := vec{x = 3, y = -4} `vec vecVar: globalVec`
  $extensionDeclaration
  $declarations
  $declarations
  $declarations
in
  $test;
  $test;
  $test;
  $test;
  $test;
  $test;
  hashNodes(globalNode, 5); hashInts(globalInts, n);
  for i := 0 to n - 1 do
    (hashInts(globalMatrix[i], n); hashString(globalStrings[i]); hashNodes(globalNodes[i], 3));
  println("{} {} {} {} {}", checksum, globalInt, globalString, globalVec.x, globalVec.y)
end
)"},
      {"test", 1, R"(($statement;
  println("{} {}", checksum, $int)))"},
      {"test", 1, R"(($loop;
  println("{}", checksum)))"},
      {"minArrayLength", 1, "1"},
      {"minArrayLength", 2, "4"},
      {"minArrayLength", 1, "7"},
      {"minArrayLength", 1, "2 + zero"},
      {"minArrayLength", 3, "5 + zero"},
      {"minArrayLength", 1, "8 + zero"},
      {"offByOne", 20, ""},
      {"offByOne", 1, " + 1"},
  };
  return rules;
}

} // namespace dtiger

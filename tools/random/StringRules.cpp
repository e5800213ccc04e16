// Rules for string expressions and operations. Lengths are both below and above the size of a
// machine word, and the left operand of `concat` is often used again after the call.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getStringRules() {
  static constexpr Production rules[] = {
      {"byte", 2, R"("a")"},
      {"byte", 1, R"(" ")"},
      {"byte", 1, R"("\000")"},
      {"byte", 1, R"("\255")"},
      {"byte", 3, "chr(mod($int, 256))"},
      {"byte", 1, "chr(255$offByOne)"},
      {"byte", 2, "substring(longString, mod($int, 300), 1)"},
      {"shortString", 2, R"("")"},
      {"shortString", 1, R"("ab")"},
      {"shortString", 1, R"("a\000")"},
      {"shortString", 2, R"("abcdefg")"},
      {"shortString", 2, R"("abcdefgh")"},
      {"shortString", 1, R"("abcdefg\200")"},
      {"shortString", 1, R"("abcdefghi")"},
      {"shortString", 1, R"("the quick brown ")"},
      {"shortString", 2, "longString"},
      {"shortString", 1, "getchar()"},
      {"shortString", 8, "$byte"},
      {"shortString", 4, "substring(longString, $count, $length)"},
      {"shortString", 2, "substring(longString, $count, 7)"},
      {"shortString", 2,
       "let var @n := mod($int, 301) in substring(longString, 300 - @n$offByOne, @n) end"},
      {"string", 5, R"("tiger")"},
      {"string", 40, "$shortString"},
      {"string", 30, "$stringVar"},
      {"string", 25, "concat($shortString, $shortString)"},
      {"string", 30, "truncateString($anyString)"},
      {"string", 20, R"(let var @s := $string var @i := mod($int, size(@s) + 1)
in substring(@s, @i, mod($int, size(@s) - @i + 1)) end)"},
      {"string", 8, "(if $condition then $string else $string)"},
      {"string", 6, "($statement; $string)"},
      {"stringVar", 20, "$nodeRef.text"},
      {"stringVar", 20, "$stringsVar[$index]"},
      {"anyString", 5, R"("abcdefgh")"},
      {"anyString", 40, "$shortString"},
      {"anyString", 40, "$string"},
      {"anyString", 60, "concat($anyString, $anyString)"},

      {"intFromString", 1, "size(globalString)"},
      {"intFromString", 6, "size($anyString)"},
      {"intFromString", 4, "ord($anyString)"},
      {"intFromString", 4, "strcmp($anyString, $anyString)"},
      {"intFromString", 2, "streq($anyString, $anyString)"},
      {"intFromString", 4,
       "let var @s := concat($anyString, $byte) in ord(substring(@s, size(@s) - 1$offByOne, 1)) "
       "end"},
      {"intFromString", 4, R"(let var @s := concat($byte, $anyString)
in substring(@s, mod($int, size(@s)), 1) $comparison $byte end)"},
      {"intFromString", 3, R"(let var @s := $anyString var @i := mod($int, size(@s) + 1)
in concat(substring(@s, 0, @i), substring(@s, @i, size(@s) - @i)) $comparison @s end)"},

      {"statement", 14, "$stringVar := $string"},
      {"statement", 6, "hashString($anyString)"},
      {"statement", 4, "print($anyString)"},
      {"statement", 1, "print_err($shortString)"},
      {"statement", 10, R"(let var @s := concat($string, $byte)
  var @left := concat(@s, $shortString)  var @right := concat(@s, $shortString)
in $statement;
  hashString(concat(@left, $byte)); hashString(@right); hashString(@left);
  $stringVar := truncateString(@s) end)"},
      {"loop", 5, R"(let var @s := $string var @old := @s `string anyString: truncateString(@old)`
in for @i := 1 to $length do #(#40`int pure: @i`
    (@s := concat(@s, $shortString); if $condition then @old := @s)#);
  hashString(concat(@old, $byte)); hashString(@s) end)"},
      {"loop", 3, R"(let var @s := $shortString
in for @i := 1 to $length do #(#40`int pure: @i`@s := concat($byte, @s)#);
  $stringVar := @s; hashString(@s) end)"},
      {"loop", 4, R"(let var @s := $string var @start := 0 var @delimiter := $byte
in for @i := 0 to size(@s) - 1$offByOne do
    if substring(@s, @i, 1) $comparison @delimiter then
      (hashInt(strcmp(substring(@s, @start, @i - @start), "quick")); @start := @i + 1) end)"},

      // Chains of `concat`, and strings that grow and shrink at either end.
      {"anyString", 15, "concat(concat($anyString, $byte), concat($shortString, $anyString))"},
      {"statement", 3, "print(concat($anyString, concat($byte, $anyString)))"},
      {"loop", 10, R"(let var @s := $string var @old := @s var @t := $byte
  `endOperation: @s := concat("(", concat(@s, @t))` `endOperation: @s := concat(@s, "queue")`
  `endOperation: @s := concat(concat(@t, @s), "0123456789")` `endOperation: @s := concat(@t, @s)`
  `endOperation: @s := format("<{}>{}", @s, size(@s))` `endOperation: @s := concat(@s, @t)`
  `endOperation: if size(@s) > 3 then @s := substring(@s, 3, size(@s) - 3)`
  `endOperation: if size(@s) > 0 then @s := substring(@s, 0, size(@s) - 1)`
  `endOperation: if size(@s) > 0 then @s := concat(substring(@s, 1, size(@s) - 1), @t)`
  `endOperation: @old := @s` `endOperation: hashInt(size(concat(@old, @t)) + ord(@old))`
in for @i := 1 to $length do ($endOperation; $endOperation; $endOperation; $endOperation);
  hashString(concat(@t, @old)); hashString(@s) end)"},

      // A scanner, whose bounds test precedes the check, and whose condition depends on one byte.
      {"byteRange", 1, R"(c >= "0" & c <= "9")"},
      {"byteRange", 1, R"(c > "s" & c < "w")"},
      {"byteRange", 1, R"(c >= "\127" & c <= "\200")"},
      {"loop", 10, R"(let var @s := concat($shortString, longString) var @i := $count - (0$offByOne)
  function @peek(): string = if @i < size(@s) then substring(@s, @i, 1) else ""
  function @isLetter(c: string): int = c >= "a" & c <= "p"
  function @isOther(c: string): int = $byteRange
in while @peek() <> "" do
    (while @isLetter(@peek()) | @isOther(@peek()) do @i := @i + 1; hashInt(@i); @i := @i + 1) end)"},
      // A scanner whose position is a field.
      {"loop", 10, R"(let var @s := concat($shortString, longString)
  var @record := node{key = $count, text = @s, next = nil, data = ints[1] of 0}
  var @all := nodes[2] of @record var @lexer := @all[zero]
in while @lexer.key < size(@s)$offByOne & substring(@s, @lexer.key, 1) $comparison $byte do
    @lexer.key := @lexer.key + 1;
  hashInt(@record.key) end)"},
      // Loops that compare elements and assign consecutive ones: an insertion sort and a merge.
      {"loop", 8, R"(let var @count := $length + 1 var @words := strings[@count] of $shortString
in for @i := 0 to @count - 1 do
    let var @word := format("{}{}", mod(@i * 7 + checksum, 13), $shortString) var @j := @i
    in while @j > 0$offByOne & @words[@j - 1] > @word do
        (@words[@j] := @words[@j - 1]; @j := @j - 1);
      @words[@j] := @word end;
  for @i := 0 to @count - 1 do hashString(@words[@i]) end)"},
      {"loop", 8, R"(let var @count := 2 * $length var @middle := @count / 2
  var @merged := nodes[@count] of nil var @items := nodes[@count] of nil
  var @i := 0 var @j := @middle
in for @k := 0 to @count - 1 do @items[@k] :=
    node{key = mod(@k * 7 + checksum, 13), text = $shortString, next = nil, data = ints[1] of 0};
  for @k := 0 to @count - 1$offByOne do
    if @j = @count | (@i < @middle & @items[@i].key <= @items[@j].key) then
      (@merged[@k] := @items[@i]; @i := @i + 1)
    else (@merged[@k] := @items[@j]; @j := @j + 1);
  for @k := 0 to @count - 1 do hashString(concat(@merged[@k].text, chr(@merged[@k].key + 13))) end)"},
      // The search of a binary tree.
      {"loop", 10, R"(let type @tree = {key: int, left: @tree, right: @tree}
  function @insert(t: @tree, key: int): @tree =
    if t = nil then @tree{key = key, left = nil, right = nil}
    else (if key < t.key then t.left := @insert(t.left, key)
          else if key > t.key then t.right := @insert(t.right, key); t)
  function @printPath(t: @tree, key: int) = if t <> nil then
    if key < t.key then
      (@printPath(t.left, key); println("{} < {} {} {}", key, t.key, key + 1, checksum))
    else if key > t.key then
      (@printPath(t.right, key); println("{} > {} {} {}", t.key, key, checksum, key + 2))
  var @root: @tree := nil
in for @i := 1 to $length do #(#40`int pure: @i`@root := @insert(@root, $pure)#);
  @printPath(@root, $int); @printPath(@root, $count) end)"},
  };
  return rules;
}

} // namespace dtiger

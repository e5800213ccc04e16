// Rules for the extension builtins, in general and in kernel programs. A program has no arguments,
// its input is empty, and the only file that it accesses is /dev/null.
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getLibraryRules() {
  static constexpr Production rules[] = {
      {"bitOperation", 1, "bit_and"},
      {"bitOperation", 1, "bit_or"},
      {"bitOperation", 1, "bit_xor"},
      {"bitOperation", 1, "shift_left"},
      {"bitOperation", 1, "shift_right"},
      {"pure", 12, "$bitOperation($pure, $pure)"},
      {"int", 14, "$bitOperation($int, $int)"},
      {"int", 8, "libraryMod($int, $divisor)"},
      {"int", 6, "length($ints)"},
      {"int", 1, "(length($matrixVar) + length($stringsVar))"},
      {"int", 1, "(argument_count() + file_exists(\"/dev/null\"))"},
      {"count", 1, "bit_and($int, 5)"},
      {"intFromString", 1, "parse_int($anyString, $int)"},
      {"intFromString", 3, R"(parse_int(format("{}{}", $int, $count), $int))"},

      {"shortString", 3, R"(format("{}", $int))"},
      {"shortString", 1, R"(format("{{{}}} and {}", $byte, $int))"},
      {"shortString", 1, "read_line()"},
      {"shortString", 1, R"(read_file("/dev/null"))"},
      {"string", 6, R"(format("{}{}", $shortString, $shortString))"},
      {"anyString", 15, R"(format("{}{}:{}", $anyString, $int, $anyString))"},
      {"statement", 3, R"(print(format("{} {}\n", $anyString, $int)))"},
      {"statement", 1, R"(write_file("/dev/null", $anyString))"},
      {"statement", 1, "if zero$offByOne then print(argument($int))"},
      // Only the first `format` can extend `s` in place.
      {"statement", 5, R"(let var @s := format("{}{}", $string, $count)
  var @left := format("{}{}", @s, $byte)  var @right := format("{}{}", @s, $int)
in $statement;
  hashString(concat(@left, $byte)); hashString(@right); hashString(@s) end)"},
      {"loop", 3, R"(let var @s := $string
in for @i := 1 to $length do #(#40`int pure: @i`@s := format("{}{},", @s, $int)#);
  hashString(@s) end)"},
      {"loop", 8, R"(let var @a := makeSequence($length, $int)
in for @i := 0 to length(@a) - 1$offByOne do #(#40`int pure: @i`@a[@i] := @a[@i] + $pure#);
  hashInts(@a, length(@a)) end)"},
      // The variable is assigned another array between the load of the length and the accesses.
      {"loop", 3, R"(let var @a := makeSequence(6, $int) var @n := length(@a)
in @a := makeSequence(6 - (0$offByOne), 3); for @i := 0 to @n - 1 do hashInt(@a[@i]) end)"},

      {"operand", 15, "$bitOperation($operand, $operand)"},
      {"operand", 4, "libraryMod($operand, $modulus)"},
      {"wrappingSubscript", 3, "libraryMod($counter, $modulus)"},
      {"wrappingSubscript", 3, "bit_and($counter + $distance, $modulus - 1)"},
      {"wrappingSubscript", 1, "bit_xor($counter, $modulus - 1)"},
      {"wrappingSubscript", 1, "shift_right($counter, $invariant)"},
      {"tripCount", 2, "(length(indices) / 4)"},
  };
  return rules;
}

} // namespace dtiger

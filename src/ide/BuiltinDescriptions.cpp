// A summary of the library as docs/language.md defines it.
#include "BuiltinDescriptions.h"

#include <utility>

namespace dtiger::ide {

BuiltinDescription getBuiltinDescription(BuiltinID id) {
  using enum BuiltinID;
  switch (id) {
  case Print: return {{"s"}, "Writes s to standard output."};
  case PrintErr: return {{"s"}, "Writes s to standard error."};
  case PrintInt:
  case PrintI: return {{"i"}, "Writes i in decimal."};
  case PrintLn:
    return {{"format"}, "Writes format with an int or a string for each {}, then a newline."};
  case Flush: return {{}, "Writes the buffered output."};
  case GetChar: return {{}, "Reads one byte; \"\" at the end of the input."};
  case Ord: return {{"s"}, "The first byte of s, from 0 to 255; -1 if s is empty."};
  case Chr: return {{"i"}, "The string of the single byte i."};
  case Size: return {{"s"}, "The number of bytes in s."};
  case Concat: return {{"a", "b"}, "The bytes of a, followed by those of b."};
  case Substring: return {{"s", "first", "n"}, "The n bytes of s from the zero-based index first."};
  case StrCmp: return {{"a", "b"}, "-1, 0 or 1 as a sorts before, with or after b."};
  case StrEq: return {{"a", "b"}, "1 if a equals b, and otherwise 0."};
  case Not: return {{"i"}, "1 if i is 0, and otherwise 0."};
  case Exit: return {{"status"}, "Ends the program with the low 8 bits of status."};
  case Length: return {{"a"}, "The number of elements of a."};
  case Format: return {{"format"}, "The text of format with an int or a string for each {}."};
  case ParseInt:
    return {{"s", "fallback"}, "The value of s if it is a decimal int, and otherwise fallback."};
  case Mod: return {{"a", "b"}, "The remainder a - a / b * b."};
  case BitAnd: return {{"a", "b"}, "The bitwise AND of a and b."};
  case BitOr: return {{"a", "b"}, "The bitwise OR of a and b."};
  case BitXor: return {{"a", "b"}, "The bitwise exclusive OR of a and b."};
  case ShiftLeft: return {{"a", "n"}, "Shifts a left by the low five bits of n."};
  case ShiftRight: return {{"a", "n"}, "Shifts a right by the low five bits of n, with zeros."};
  case ReadLine: return {{}, "Reads a line with its terminator; \"\" at the end of the input."};
  case ArgumentCount: return {{}, "The number of command-line arguments."};
  case Argument: return {{"i"}, "The command-line argument with the zero-based index i."};
  case FileExists: return {{"path"}, "1 if a file of any kind exists at path, and otherwise 0."};
  case ReadFile: return {{"path"}, "All the bytes of the file at path."};
  case WriteFile: return {{"path", "text"}, "Creates or truncates a file and writes text to it."};
  }
  std::unreachable();
}

} // namespace dtiger::ide

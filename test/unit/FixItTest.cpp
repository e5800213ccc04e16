// Applying the fix-it of a diagnostic must produce a valid program.
#include "FrontendTestUtils.h"

#include <catch2/catch.hpp>

using namespace dtiger;

TEST_CASE("applying the fix-it repairs the program") {
  std::string body = GENERATE(
      "count == 1", "count != 1", "1 && 2", "1 or 2", "if 1 then 2 elif 3 then 4 else 5",
      "print('a')", "print(“a”)", "1 // one\n", "count;", "flush()\nflush()", "(1 + 2", "cuont",
      "if 1 flush()", "while 1\nflush()", "whlie 1 do ()", "let var a = 1 in end", "true",
      "let var a := 1; in end", "let type t := int in end", "print(1)", "point {xx = 1}",
      "if count := 1 then ()", "if 1 then count = 1", "let function f() = 1 in f() + 1 end", "0xFF",
      "(* one *) 1", "let type t = array[3] of int in end",
      "let function f(n: int) = n * f(n - 1) in end",
      "let type number = int var a := 0 type int = {} function f() = 1 in end", "flush; 1",
      "new Object()", "let var p := point {x = 1} in p->x end", "function () = 1",
      "let class A { function m() = () } in end", "let class A { method m() = m() } in end",
      "let class A { var size := 0 method m(): int = this.size } in end",
      "let class A { method grow() = () } var a := new A in a.gorw() end");
  std::string text = "let type point = {x: int} var count := 0 in " + body + " end";
  test::Compilation compilation(text);
  INFO(text);
  REQUIRE(compilation.errors.size() == 1);
  const std::optional<FixItHint> &fixIt = compilation.errors.front().fixIt;
  if (!fixIt) {
    FAIL("the diagnostic has no fix-it");
    return;
  }
  llvm::StringRef replacedText = compilation.getSourceManager().getText(fixIt->range);
  text.replace(replacedText.data() -
                   compilation.getSourceManager().getFiles().front().getText().data(),
               replacedText.size(), fixIt->replacement);
  CHECK(test::Compilation(text).errors.empty());
}

TEST_CASE("no fix-it names a type that is out of scope") {
  const char *text = GENERATE("function f() = let type t = {} in t {} end",
                              "type t = {} var a := t {} type t = {} function f() = a",
                              "type int = {} function f() = 1", "type int = {} var a: bool := 1");
  test::Compilation compilation(text);
  INFO(text);
  REQUIRE(compilation.errors.size() == 1);
  CHECK(!compilation.errors.front().fixIt);
}

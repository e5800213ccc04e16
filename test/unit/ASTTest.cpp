// Tests the structure of the AST, and the annotations that semantic analysis adds to it.
#include "FrontendTestUtils.h"

#include "dtiger/ast/Walk.h"
#include "dtiger/sema/FormatString.h"

#include <catch2/catch.hpp>

using namespace dtiger;
using Strings = std::vector<std::string>;

namespace {

/// Returns the source text of `expr`, with each compound subexpression in angle quotes.
std::string formatExprWithGrouping(const Expr &expr, const SourceManager &sources) {
  std::string text;
  SourceLoc copiedEnd = expr.range.begin;
  forEachChild(
      expr,
      [&](const Expr &child) {
        std::string childText = formatExprWithGrouping(child, sources);
        text += sources.getText({copiedEnd, child.range.begin});
        text += childText.size() == 1 ? childText : "«" + childText + "»";
        copiedEnd = child.range.end;
      },
      [](const Decl &) {});
  return text + sources.getText({copiedEnd, expr.range.end}).str();
}

} // namespace

TEST_CASE("expressions parse with the specified precedence and associativity") {
  auto [source, expectedGrouping] = GENERATE(table<const char *, const char *>({
      {"a | b & c = d + e * -f", "a | «b & «c = «d + «e * «-f»»»»»"},
      {"-a * b + c < d & e | f", "«««««-a» * b» + c» < d» & e» | f"},
      {"a - b - c / d / e", "«a - b» - ««c / d» / e»"},
      {"a * if b then c else d + e", "a * «if b then c else «d + e»»"},
      {"if a then if b then c else d", "if a then «if b then c else d»"},
      {"a + b := c | d", "a + «b := «c | d»»"},
      {"t[a] of u[b] of c + d", "t[a] of «u[b] of «c + d»»"},
      {"while a do b.c[d] := e", "while a do «««b.c»[d]» := e»"},
  }));
  test::Compilation compilation(source);
  CHECK(formatExprWithGrouping(*compilation.getProgram().main->body,
                               compilation.getSourceManager()) == expectedGrouping);
}

TEST_CASE("functions are listed in source order, with unique mangled names") {
  test::Compilation compilation(R"(
    function f() = let function g() = () in end
    var a := let function f() = let function g() = () in end in end
    primitive abs(n: int): int
    function main() = ())");
  REQUIRE(compilation.errors.empty());
  Strings names;
  for (const FunctionDecl *function : compilation.getProgram().functions)
    names.push_back(function->getMangledName());
  CHECK(names ==
        Strings{"main", "main.f", "main.f.g", "main.f.2", "main.f.2.g", "abs", "main.main"});
}

TEST_CASE("escaping variables are listed in the order of their declaration") {
  test::Compilation compilation(R"(
    function f(used: int, unused: int) =
      let var outer := let var inner := 1 function g(): int = inner in g() end
          var local := 2
      in for i := 1 to local do let function h() = outer := i + used in end end)");
  REQUIRE(compilation.errors.empty());
  Strings escapingNames;
  for (const VarDecl *variable : compilation.getProgram().functions[1]->escapingVars)
    escapingNames.push_back(variable->id.getText().str());
  CHECK(escapingNames == Strings{"used", "outer", "inner", "i"});
}

TEST_CASE("a format string is split at each placeholder") {
  CHECK(splitFormatString("") == Strings{""});
  CHECK(splitFormatString("a{}b{}") == Strings{"a", "b", ""});
  CHECK(splitFormatString("{{{}}}") == Strings{"{", "}"});
  CHECK(!splitFormatString("{"));
  CHECK(!splitFormatString("{}}"));
  CHECK(!splitFormatString("{0}"));
}

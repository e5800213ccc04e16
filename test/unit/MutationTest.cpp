// Mutation tests over the example programs. One mutated token should cause one diagnostic, and
// every mutant that the front end accepts must compile to valid IR.
#include "FrontendTestUtils.h"

#include "dtiger/ast/Walk.h"
#include "dtiger/irgen/IRGen.h"
#include "dtiger/parse/Lexer.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

#include <catch2/catch.hpp>

#include <random>

using namespace dtiger;

namespace {

std::vector<Token> lexTokens(llvm::StringRef text) {
  std::vector<Token> tokens;
  Lexer lexer(text, Dialect::Standard);
  for (Token token = lexer.lexToken(); token.kind != TokenKind::EndOfFile; token = lexer.lexToken())
    tokens.push_back(token);
  return tokens;
}

std::string mutateToken(llvm::StringRef text, llvm::ArrayRef<Token> tokens,
                        std::mt19937 &generator) {
  size_t index = generator() % (tokens.size() - 1);
  Token token = tokens[index];
  Token nextToken = tokens[index + 1];
  // The spaces prevent adjacent tokens from merging.
  std::string paddedToken = " " + token.getText(text).str() + " ";
  std::string prefix = text.take_front(token.begin).str();
  switch (generator() % 3) {
  case 0: return prefix + " " + text.drop_front(token.end).str();
  case 1: return prefix + paddedToken + text.drop_front(token.begin).str();
  default:
    return prefix + " " + nextToken.getText(text).str() + " " +
           text.slice(token.end, nextToken.begin).str() + paddedToken +
           text.drop_front(nextToken.end).str();
  }
}

/// Bytes `begin` to `end` of a program's text.
struct TextRange {
  size_t begin;
  size_t end;
};

/// The text ranges of a valid program that the semantic mutations edit.
class MutationSites {
public:
  explicit MutationSites(const test::Compilation &compilation)
      : sources(compilation.getSourceManager()) {
    visitExpr(*compilation.getProgram().main->body);
  }

  std::vector<TextRange> resultTypes;
  std::vector<TextRange> declarations;
  std::vector<TextRange> valueNames;
  std::vector<TextRange> typeNames;

private:
  void addSite(std::vector<TextRange> &sites, SourceRange range) {
    if (sources.getImportLoc(range.begin).isValid())
      return;
    llvm::StringRef text = sources.getText(range);
    size_t begin = text.data() - sources.getFiles().front().getText().data();
    sites.push_back({begin, begin + text.size()});
  }

  void addTypeName(const TypeName *name) {
    if (name)
      addSite(typeNames, name->range);
  }

  void visitExpr(const Expr &expr) {
    if (llvm::isa<VarExpr>(expr))
      addSite(valueNames, expr.range);
    else if (const auto *call = llvm::dyn_cast<CallExpr>(&expr))
      addSite(valueNames, call->id.range);
    else if (const auto *record = llvm::dyn_cast<RecordExpr>(&expr))
      addTypeName(&record->typeName);
    else if (const auto *array = llvm::dyn_cast<ArrayExpr>(&expr))
      addTypeName(&array->typeName);
    else if (const auto *object = llvm::dyn_cast<NewExpr>(&expr))
      addTypeName(&object->typeName);
    else if (const auto *function = llvm::dyn_cast<FunctionExpr>(&expr))
      visitExpr(*function->decl->body);
    forEachChild(
        expr, [this](const Expr &child) { visitExpr(child); },
        [&](const Decl &decl) {
          if (llvm::isa<LetExpr>(expr))
            visitDecl(decl);
        });
  }

  void visitDecl(const Decl &decl) {
    addSite(declarations, decl.range);
    if (const auto *type = llvm::dyn_cast<TypeDecl>(&decl)) {
      addSite(typeNames, decl.id.range);
      addTypeName(type->target);
      for (const FieldDecl &field : type->fields)
        addTypeName(&field.typeName);
      for (const Decl *member : type->members)
        visitDecl(*member);
      return;
    }
    addSite(valueNames, decl.id.range);
    if (const auto *function = llvm::dyn_cast<FunctionDecl>(&decl)) {
      for (const VarDecl *param : function->params)
        addTypeName(param->typeName);
      addTypeName(function->resultTypeName);
      if (function->resultTypeName)
        addSite(resultTypes, {function->paramsEnd, function->resultTypeName->range.end});
    } else {
      addTypeName(llvm::cast<VarDecl>(decl).typeName);
    }
    if (const Expr *bodyOrInitializer = getBodyOrInitializer(decl))
      visitExpr(*bodyOrInitializer);
  }

  const SourceManager &sources;
};

std::string eraseRange(std::string text, TextRange range) {
  return text.erase(range.begin, range.end - range.begin);
}

std::string swapRanges(llvm::StringRef text, TextRange first, TextRange second) {
  if (first.begin == second.begin)
    return text.str();
  if (first.begin > second.begin)
    std::swap(first, second);
  return (text.take_front(first.begin) + text.slice(second.begin, second.end) +
          text.slice(first.end, second.begin) + text.slice(first.begin, first.end) +
          text.drop_front(second.end))
      .str();
}

/// Returns the number of errors in `text`. If it is 0, also verifies the generated IR.
size_t compileMutant(const std::string &text, llvm::StringRef path) {
  test::Compilation compilation(text, path);
  if (!compilation.errors.empty())
    return compilation.errors.size();
  INFO(text);
  for (bool forOptimizer : {false, true}) {
    llvm::LLVMContext context;
    llvm::Module module("mutant", context);
    generateIR(compilation.getProgram(), compilation.getSourceManager(),
               {.forOptimizer = forOptimizer}, module);
    REQUIRE(llvm::toString(verifyIR(module)).empty());
  }
  return 0;
}

} // namespace

TEST_CASE("at least 90% of rejected single-token mutants have exactly one error") {
  constexpr unsigned mutantCount = 5000;
  std::vector<test::ProjectFile> examples = test::readProjectFiles("examples", {".tig"});
  REQUIRE(!examples.empty());
  for (const test::ProjectFile &example : examples)
    REQUIRE(test::Compilation(example.text, example.path).errors.empty());

  std::mt19937 generator(1); // NOLINT(bugprone-random-generator-seed): for reproducibility.
  unsigned rejectedCount = 0;
  unsigned singleErrorCount = 0;
  for (unsigned iteration = 0; iteration < mutantCount; ++iteration) {
    const auto &[path, text] = examples[iteration % examples.size()];
    size_t errorCount = compileMutant(mutateToken(text, lexTokens(text), generator), path);
    rejectedCount += errorCount != 0;
    singleErrorCount += errorCount == 1;
  }
  CHECK(rejectedCount > mutantCount * 9 / 10);
  CHECK(100.0 * singleErrorCount / rejectedCount >= 90);
}

TEST_CASE("error recovery completes a program that is truncated after any token") {
  const std::string text = R"(let
    type f = (int, (f) -> (), () -> int) -> ((int -> f))
    type row = array of int
    type A = class extends Object {}
    class B extends A { var a: int := 1 method m(n: int): A = new B }
    primitive p(n: int): int
    var b := new B
  in (function (n: int): f = b.m(n)(2))(row[1] of 0); for i := 1 to 2 do while 1 do if 1 then () end)";
  const std::vector<Token> tokens = lexTokens(text);
  for (Token token : llvm::drop_end(tokens)) {
    INFO(text.substr(0, token.end));
    test::Compilation compilation(text.substr(0, token.end));
    CHECK(compilation.getDiagnostics().getExitStatus() == ExitStatus::Syntax);
  }
}

TEST_CASE("a mutant with a missing or swapped declaration, name or type is rejected or compiles") {
  constexpr unsigned swapsPerKind = 40;
  std::vector<test::ProjectFile> programs = test::readProjectFiles("examples", {".tig"});
  // The examples' recursive functions all have a base case, from which the result type is inferred.
  programs.push_back({"recursion.tig", R"(
    type list = {head: int, tail: list}
    function product(n: int): int = n * product(n - 1)
    function negate(n: int): int = -negate(n)
    function isEqual(a: list, b: list): int = isEqual(a.tail, b.tail) = isEqual(b, a)
    function repeat(n: int): list = list {head = n, tail = repeat(n)})"});

  std::mt19937 generator(1); // NOLINT(bugprone-random-generator-seed): for reproducibility.
  unsigned acceptedCount = 0;
  unsigned rejectedCount = 0;
  for (const auto &[path, text] : programs) {
    auto checkMutant = [&](const std::string &mutant) {
      if (mutant != text)
        ++(compileMutant(mutant, path) == 0 ? acceptedCount : rejectedCount);
    };
    test::Compilation compilation(text, path);
    REQUIRE(compilation.errors.empty());
    MutationSites sites(compilation);
    for (TextRange range : llvm::concat<TextRange>(sites.resultTypes, sites.declarations))
      checkMutant(eraseRange(text, range));
    for (llvm::ArrayRef<TextRange> names :
         {llvm::ArrayRef(sites.valueNames), llvm::ArrayRef(sites.typeNames)}) {
      for (unsigned swapIndex = 0; swapIndex < swapsPerKind && !names.empty(); ++swapIndex) {
        TextRange first = names[generator() % names.size()];
        checkMutant(swapRanges(text, first, names[generator() % names.size()]));
      }
    }
  }
  CHECK(acceptedCount >= 10);
  CHECK(rejectedCount >= 500);
}

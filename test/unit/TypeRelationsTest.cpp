// Compares the equality of function types and the ancestor queries of classes with naive
// algorithms, on seeded random programs.
#include "FrontendTestUtils.h"

#include <catch2/catch.hpp>

#include <random>
#include <set>

using namespace dtiger;

namespace {

/// Type `i` has the parameters and result `components[i]`. Type 0 is `int`, and has none.
using TypeComponents = std::vector<std::vector<size_t>>;

bool haveEqualExpansions(const TypeComponents &components, size_t first, size_t second) {
  std::set<std::pair<size_t, size_t>> visited;
  for (std::vector<std::pair<size_t, size_t>> pending{{first, second}}; !pending.empty();) {
    auto [left, right] = pending.back();
    pending.pop_back();
    if (components[left].size() != components[right].size())
      return false;
    if (visited.emplace(left, right).second)
      for (auto [leftComponent, rightComponent] : llvm::zip(components[left], components[right]))
        pending.emplace_back(leftComponent, rightComponent);
  }
  return true;
}

std::vector<const Type *> getDeclaredTypes(const test::Compilation &compilation) {
  std::vector<const Type *> types;
  for (const Decl *decl : llvm::cast<LetExpr>(compilation.getProgram().main->body)->decls)
    if (const auto *typeDecl = llvm::dyn_cast<TypeDecl>(decl))
      types.push_back(typeDecl->type);
  return types;
}

} // namespace

TEST_CASE("function types are one object exactly if their expansions are equal") {
  std::mt19937 generator(1); // NOLINT(bugprone-random-generator-seed): for reproducibility.
  size_t equalPairCount = 0;
  size_t distinctPairCount = 0;
  for (unsigned iteration = 0; iteration < 300; ++iteration) {
    TypeComponents components(1);
    std::string text = "type t0 = int\n";
    for (unsigned groupIndex = 0; groupIndex < 6; ++groupIndex) {
      const size_t groupBegin = components.size();
      const size_t groupSize = 1 + (generator() % 4);
      text += "var separator := 0\n";
      while (components.size() < groupBegin + groupSize) {
        text += "type t" + std::to_string(components.size()) + " = (";
        std::vector<size_t> &type = components.emplace_back(1 + (generator() % 4 != 0));
        for (size_t &component : type)
          component = generator() % 4 != 0 ? groupBegin + (generator() % groupSize)
                                           : generator() % groupBegin;
        text += (type.size() == 2 ? "t" + std::to_string(type.front()) : "") + ") -> t" +
                std::to_string(type.back()) + "\n";
      }
    }
    INFO(text);
    test::Compilation compilation(text);
    REQUIRE(compilation.errors.empty());
    std::vector<const Type *> types = getDeclaredTypes(compilation);
    for (size_t first = 0; first < types.size(); ++first) {
      for (size_t second = 0; second < first; ++second) {
        const bool isEqual = haveEqualExpansions(components, first, second);
        ++(isEqual ? equalPairCount : distinctPairCount);
        if (isEqual != (types[first] == types[second]))
          FAIL("t" << first << " and t" << second << " must be "
                   << (isEqual ? "equal" : "distinct"));
      }
    }
  }
  CHECK(equalPairCount > 500);
  CHECK(distinctPairCount > 500);
}

TEST_CASE("ancestor queries agree with the chain of superclasses") {
  constexpr size_t classCount = 120;
  std::mt19937 generator(1); // NOLINT(bugprone-random-generator-seed): for reproducibility.
  std::string text = "class c0 {}\n";
  for (size_t index = 1; index < classCount; ++index)
    text.insert(0, "class c" + std::to_string(index) + " extends c" +
                       std::to_string(index - 1 - (generator() % std::min<size_t>(index, 3))) +
                       " {}\n");
  test::Compilation compilation(text);
  REQUIRE(compilation.errors.empty());
  const std::vector<const ClassType *> &classes = compilation.getProgram().classes;
  REQUIRE(classes.size() == classCount + 1);
  for (const ClassType *first : classes) {
    std::set<const ClassType *> ancestors;
    for (const ClassType *ancestor = first; ancestor; ancestor = ancestor->superclass)
      ancestors.insert(ancestor);
    for (const ClassType *second : classes) {
      const ClassType *expected = second;
      while (!ancestors.contains(expected))
        expected = expected->superclass;
      REQUIRE(&first->findCommonAncestor(*second) == expected);
      REQUIRE(first->isSubclassOf(*second) == (expected == second));
    }
  }
}

// Generates a program from the grammar, expanding the directives of Grammar.h from left to right.
// Two budgets restrict the choice of rules: a size, which a rule divides among its nonterminals,
// and an estimate of the execution cost, which bounds the nesting of loops and calls.
#pragma once

#include "Grammar.h"

#include <cstdint>
#include <map>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dtiger {

class Expander {
public:
  explicit Expander(std::uint64_t seed);
  std::string generateProgram();
  /// Returns a program whose live data is bounded; see BoundedRules.cpp.
  std::string generateBoundedProgram();

private:
  struct Rule {
    std::string nonterminal;
    std::string text;
    int weight = 0;
    int minSize = 0;        // The size budget that the nonterminals in `text` require.
    int cost = 1;           // Of one evaluation, excluding the nonterminals in `text`.
    int declarationId = -1; // The same for all rules that one declaration added.
  };

  struct Scope {
    std::size_t firstRuleIndex = 0;         // The first of `scopedRules` added in this scope.
    std::size_t firstFunctionRuleIndex = 0; // The first added in the enclosing function.
    int executionCount = 1;                 // An upper bound, per call of the enclosing function.
    int outerFunctionCost = 0;              // `functionCost` before the enclosing function.
  };

  void addRules(std::span<const Production> rules);
  Rule selectRule(std::string_view nonterminal, int sizeBudget);
  void expandNonterminal(std::string_view nonterminal, int sizeBudget);
  std::string substituteUniqueNames(std::string_view text);
  void addScopedRules(std::string_view definition, int cost, int declarationId);
  void enterScope();
  void exitScope();
  void enterFunction();
  /// Returns the cost of the function's body.
  int exitFunction();

  // The C++ standard specifies this engine's sequence, but not those of the distributions.
  std::mt19937_64 randomEngine;
  std::map<std::string, std::vector<Rule>> grammar;
  std::vector<Rule> scopedRules;
  std::vector<Scope> scopes{1};
  int functionCost = 0; // Of the function that is being generated.
  int lastNameSuffix = 0;
  std::string output;
};

} // namespace dtiger

// Copies the text of a rule to the output, and interprets each directive in it.
#include "Expander.h"

#include "Grammar.h"

#include <algorithm>
#include <array>
#include <limits>
#include <sstream>
#include <utility>

namespace dtiger {
namespace {

constexpr int generalProgramPercentage = 25; // The other programs are kernel programs.
constexpr int extendedProgramPercentage = 50;
constexpr int generalProgramSize = 640;
constexpr int unlimitedSize = std::numeric_limits<int>::max();
constexpr int maxCost = 1500;       // Of one loop or call, including the enclosing loops.
constexpr int costPerIteration = 8; // An estimate, made before the loop body is generated.
constexpr int uncalledFunctionWeight = 300;
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view digits = "0123456789";

std::string_view consumePrefix(std::string_view &text, std::size_t length) {
  std::string_view prefix = text.substr(0, length);
  text.remove_prefix(prefix.size());
  return prefix;
}

std::string_view consumeCharacters(std::string_view &text, std::string_view characters) {
  return consumePrefix(text, text.find_first_not_of(characters));
}

std::string_view consumeDefinition(std::string_view &text) {
  std::string_view definition = consumePrefix(text, text.find('`'));
  consumePrefix(text, 1);
  return definition;
}

bool isDeclaration(std::string_view nonterminal) {
  return nonterminal.starts_with("declaration") || nonterminal.ends_with("Declaration");
}

/// Returns the weight of `nonterminal` when a rule divides its size budget.
int getSizeWeight(std::string_view nonterminal) {
  if (nonterminal == "test" || nonterminal == "declarations")
    return 10;
  if (nonterminal == "statement" || nonterminal == "loop" || nonterminal == "declaration")
    return 5;
  return 1;
}

/// Returns the part of `sizeBudget` for a nonterminal that has `weight` out of `totalWeight`.
int divideSizeBudget(int sizeBudget, int totalWeight, int weight) {
  if (sizeBudget == unlimitedSize)
    return unlimitedSize;
  return std::max((sizeBudget - 1) * weight / totalWeight, weight - 1);
}

struct RuleMetrics {
  int minSize = 0;
  int maxIterationCount = 1;
};

RuleMetrics measureRule(std::string_view text) {
  RuleMetrics metrics;
  while (!text.empty()) {
    char character = consumePrefix(text, 1).front();
    if (character == '$')
      metrics.minSize += getSizeWeight(consumeCharacters(text, letters));
    else if (character == '`')
      consumeDefinition(text);
    else if (character == '#' && digits.contains(text.front()))
      metrics.maxIterationCount = std::max(metrics.maxIterationCount,
                                           std::stoi(std::string(consumeCharacters(text, digits))));
  }
  return metrics;
}

} // namespace

Expander::Expander(std::uint64_t seed) : randomEngine(seed) {
  for (auto rules : {getProgramRules(), getExpressionRules(), getStringRules(), getLibraryRules(),
                     getStatementRules(), getLoopRules(), getDeclarationRules(), getKernelRules(),
                     getCallKernelRules(), getNestKernelRules(), getArrayKernelRules(),
                     getBoundedRules(), getChainRules()})
    addRules(rules);
  // The other programs test the code that is generated without closures and classes.
  if (randomEngine() % 100 < extendedProgramPercentage)
    for (auto rules : {getClosureRules(), getClassRules(), getClosureKernelRules(),
                       getClassKernelRules(), getDispatchKernelRules(), getBoundedClosureRules()})
      addRules(rules);
  else
    addRules(std::array{Production{"extensionDeclaration", 1, ""}});
}

void Expander::addRules(std::span<const Production> rules) {
  for (auto [nonterminal, weight, text] : rules) {
    auto [minSize, maxIterationCount] = measureRule(text);
    const int cost = maxIterationCount > 1 ? maxIterationCount * costPerIteration : 1;
    grammar[std::string(nonterminal)].push_back(
        {std::string(nonterminal), std::string(text), weight, minSize, cost});
  }
}

std::string Expander::generateProgram() {
  if (randomEngine() % 100 < generalProgramPercentage)
    expandNonterminal("generalProgram", generalProgramSize);
  else
    expandNonterminal("kernelProgram", unlimitedSize);
  return output;
}

std::string Expander::generateBoundedProgram() {
  expandNonterminal("boundedProgram", unlimitedSize);
  return output;
}

Expander::Rule Expander::selectRule(std::string_view nonterminal, int sizeBudget) {
  std::vector<Rule *> candidates;
  std::vector<int> cumulativeWeights;
  int totalWeight = 0;
  auto addCandidate = [&](Rule &rule, int weight) {
    if (rule.minSize > sizeBudget ||
        (rule.cost > 1 && rule.cost * scopes.back().executionCount > maxCost))
      return;
    candidates.push_back(&rule);
    cumulativeWeights.push_back(totalWeight += weight);
  };

  for (Rule &rule : grammar[std::string(nonterminal)])
    addCandidate(rule, rule.weight);
  // Recent declarations have more weight than earlier ones, and an uncalled function has the most.
  // A `break` cannot exit a loop of an enclosing function.
  std::size_t firstIndex = nonterminal == "loopExit" ? scopes.back().firstFunctionRuleIndex : 0;
  int distance = 0;
  for (std::size_t i = scopedRules.size(); i-- > firstIndex;)
    if (scopedRules[i].nonterminal == nonterminal)
      addCandidate(scopedRules[i], std::max(4, 60 / (++distance + 1)) + scopedRules[i].weight);

  auto position =
      std::ranges::upper_bound(cumulativeWeights, static_cast<int>(randomEngine() % totalWeight));
  Rule &selected = *candidates[position - cumulativeWeights.begin()];
  for (Rule &rule : scopedRules)
    if (rule.declarationId == selected.declarationId)
      rule.weight = 0;
  return selected;
}

void Expander::expandNonterminal(std::string_view nonterminal, int sizeBudget) {
  const Rule rule = selectRule(nonterminal, sizeBudget);
  const std::string ruleText = substituteUniqueNames(rule.text);
  const std::string_view line = std::string_view(output).substr(output.rfind('\n') + 1);
  const std::string lineBreak =
      '\n' + std::string(std::min(line.find_first_not_of(' '), line.size()), ' ');
  const int declarationId = lastNameSuffix;
  int callCost = 1;
  functionCost += rule.cost * scopes.back().executionCount;

  if (!isDeclaration(nonterminal))
    enterScope();
  for (std::string_view text = ruleText; !text.empty();) {
    char character = consumePrefix(text, 1).front();
    if (character == '$') {
      std::string_view child = consumeCharacters(text, letters);
      expandNonterminal(child, divideSizeBudget(sizeBudget, rule.minSize, getSizeWeight(child)));
    } else if (character == '`') {
      addScopedRules(consumeDefinition(text), callCost, declarationId);
    } else if (character == '\n') {
      output.erase(output.find_last_not_of(" \n") + 1);
      output += lineBreak;
    } else if (character != '#') {
      output += character;
    } else if (std::string_view count = consumeCharacters(text, digits); !count.empty()) {
      scopes.back().executionCount *= std::stoi(std::string(count));
    } else if (char bracket = consumePrefix(text, 1).front(); bracket == '(') {
      enterScope();
    } else if (bracket == ')') {
      exitScope();
    } else if (bracket == '{') {
      enterFunction();
    } else {
      callCost = exitFunction();
    }
  }
  if (!isDeclaration(nonterminal))
    exitScope();
}

std::string Expander::substituteUniqueNames(std::string_view text) {
  if (!text.contains('@'))
    return std::string(text);
  const std::string suffix = std::to_string(++lastNameSuffix);
  std::string result;
  while (!text.empty()) {
    result += consumePrefix(text, text.find('@'));
    if (!consumePrefix(text, 1).empty())
      result.append(consumeCharacters(text, letters)).append(suffix);
  }
  return result;
}

void Expander::addScopedRules(std::string_view definition, int cost, int declarationId) {
  std::istringstream nonterminals{std::string(consumePrefix(definition, definition.find(':')))};
  const std::string text(definition.substr(2));
  for (std::string nonterminal; nonterminals >> nonterminal;)
    scopedRules.push_back({nonterminal, text, cost > 1 ? uncalledFunctionWeight : 0,
                           measureRule(text).minSize, cost, declarationId});
}

void Expander::enterScope() {
  Scope scope = scopes.back();
  scope.firstRuleIndex = scopedRules.size();
  scopes.push_back(scope);
}

void Expander::exitScope() {
  scopedRules.resize(scopes.back().firstRuleIndex);
  scopes.pop_back();
}

void Expander::enterFunction() {
  scopes.push_back({scopedRules.size(), scopedRules.size(), 1, std::exchange(functionCost, 1)});
}

int Expander::exitFunction() {
  int bodyCost = std::exchange(functionCost, scopes.back().outerFunctionCost);
  exitScope();
  return bodyCost;
}

} // namespace dtiger

// The formatter's style: the spaces, line breaks and indentation of each construct.
#pragma once

#include "BreakRule.h"
#include "Trivia.h"

namespace dtiger::format {

/// Returns the rule for the gap before each token of `tree`.
std::vector<BreakRule> computeBreakRules(const SyntaxTree &tree, const Trivia &trivia);

} // namespace dtiger::format

// Selects the line breaks, and writes the tokens and comments.
#pragma once

#include "BreakRule.h"
#include "Trivia.h"

#include <string>

namespace dtiger::format {

/// Appends the formatted text of `tree` to `output`. `rules` has an entry for each token.
void printTokens(const SyntaxTree &tree, const Trivia &trivia, llvm::ArrayRef<BreakRule> rules,
                 std::string &output);

} // namespace dtiger::format

// Selects the best single-token repair for a syntax error.
#pragma once

#include "Recognizer.h"
#include "recovery/TokenList.h"
#include "recovery/TokenRepair.h"

namespace dtiger {

/// A repair is valid only if this many tokens parse after the error.
inline constexpr size_t minParseDistance = 3;

/// Consumes the tokens in [`begin`, `end`). Returns the index of the first rejected one, or `end`.
size_t consumeTokens(Recognizer &parser, const TokenList &tokenList, size_t begin, size_t end);

/// Returns the best repair in [`begin`, `errorIndex`]. `parser` has consumed the tokens before
/// `begin`, and rejects the token at `errorIndex`.
std::optional<TokenRepair> findRepair(const TokenList &tokenList, Recognizer parser, size_t begin,
                                      size_t errorIndex);

} // namespace dtiger

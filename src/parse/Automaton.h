// The LALR automaton that Bison builds from Grammar.y, where these functions are defined.
#pragma once

#include "dtiger/parse/Token.h"

namespace dtiger {
class ASTBuilder;
} // namespace dtiger

namespace dtiger::automaton {

/// Runs Bison's parser on the tokens of `builder`. Returns false at the first syntax error.
bool runParser(ASTBuilder &builder);

using State = uint8_t;
inline constexpr State initialState = 0;

struct Action {
  enum Kind : uint8_t { Reject, Shift, Reduce } kind;
  State target = 0;   ///< The state to shift to, or the rule to reduce by.
  uint8_t length = 0; ///< The number of states that a reduction pops.
};

Action getAction(State state, TokenKind kind);
/// Returns the goto state to push when `reduction` has popped the parse stack down to `state`.
State getGotoState(State state, Action reduction);
/// Returns the name of the grammar symbol on the transitions into `state`.
const char *getSymbolName(State state);

} // namespace dtiger::automaton

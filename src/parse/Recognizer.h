// Runs the parser's automaton without building an AST. A recognizer shares the bottom of its stack
// and stores only the states that it pushed, so copying one for a speculative parse is cheap.
#pragma once

#include "Automaton.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"

#include <vector>

namespace dtiger {

/// The LR states after the committed tokens, and the number of actions executed by all recognizers
/// that share them.
struct ParseStack {
  std::vector<automaton::State> states{automaton::initialState};
  size_t stepCount = 0;
};

class Recognizer {
public:
  explicit Recognizer(ParseStack &base) : stack(&base), sharedStateCount(base.states.size()) {}

  /// Shifts a token of `kind`. Returns false on a syntax error, which invalidates this recognizer.
  bool consumeToken(TokenKind kind, llvm::raw_ostream *trace = nullptr);
  bool acceptsToken(TokenKind kind) const { return Recognizer(*this).consumeToken(kind); }
  /// Writes this recognizer's states to the shared stack, which invalidates its other recognizers.
  void commitStack();

private:
  automaton::State getTopState() const {
    return localStates.empty() ? stack->states[sharedStateCount - 1] : localStates.back();
  }
  void popStates(size_t count);
  void traceReduction(automaton::Action reduction, llvm::raw_ostream &trace) const;

  ParseStack *stack;
  size_t sharedStateCount;
  llvm::SmallVector<automaton::State, 40> localStates;
};

} // namespace dtiger

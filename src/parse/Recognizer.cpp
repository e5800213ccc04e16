// The LR shift-reduce loop, without semantic actions.
#include "Recognizer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dtiger {

using automaton::Action;

bool Recognizer::consumeToken(TokenKind kind, llvm::raw_ostream *trace) {
  while (true) {
    ++stack->stepCount;
    Action action = automaton::getAction(getTopState(), kind);
    switch (action.kind) {
    case Action::Reject: return false;
    case Action::Shift: localStates.push_back(action.target); return true;
    case Action::Reduce:
      if (trace)
        traceReduction(action, *trace);
      popStates(action.length);
      localStates.push_back(automaton::getGotoState(getTopState(), action));
    }
  }
}

void Recognizer::popStates(size_t count) {
  size_t localCount = std::min(count, localStates.size());
  localStates.pop_back_n(localCount);
  sharedStateCount -= count - localCount;
}

void Recognizer::commitStack() {
  stack->states.resize(sharedStateCount);
  llvm::append_range(stack->states, localStates);
  sharedStateCount = stack->states.size();
  localStates.clear();
}

void Recognizer::traceReduction(Action reduction, llvm::raw_ostream &trace) const {
  Recognizer copy = *this;
  std::string symbols = reduction.length == 0 ? " (empty)" : "";
  for (unsigned i = 0; i < reduction.length; ++i) {
    symbols.insert(0, std::string(" ") + automaton::getSymbolName(copy.getTopState()));
    copy.popStates(1);
  }
  trace << "reduce "
        << automaton::getSymbolName(automaton::getGotoState(copy.getTopState(), reduction)) << " <-"
        << symbols << '\n';
}

} // namespace dtiger

// Builds the concrete syntax tree from the reductions of Bison's automaton, so Grammar.y remains
// the only definition of the syntax. Each state of the parse stack owns a range of the element
// stack. A reduction concatenates the ranges of its symbols, and may replace the result by a node.
#include "dtiger/parse/SyntaxTree.h"

#include "Automaton.h"

#include "dtiger/parse/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

#include <optional>

namespace dtiger {
namespace {

using automaton::Action;
using automaton::State;

/// Caches whether the nonterminal on the transitions into a state has a node.
class NodeStateCache {
public:
  bool isNodeState(State state) {
    if (state >= results.size())
      results.resize(state + 1);
    std::optional<bool> &result = results[state];
    if (!result)
      result = llvm::is_contained({"exp", "dec", "member"},
                                  llvm::StringRef(automaton::getSymbolName(state)));
    return *result;
  }

private:
  std::vector<std::optional<bool>> results;
};

struct StackEntry {
  State state;
  uint32_t firstElement;
};

} // namespace

SyntaxTree::SyntaxTree(llvm::StringRef text, Dialect dialect) : text(text) {
  Lexer lexer(text, dialect);
  NodeStateCache cache;
  std::vector<StackEntry> stack{{automaton::initialState, 0}};
  llvm::SmallVector<SyntaxElement, 0> elements;
  // Enough for typical code. Growing would copy the arrays and touch twice as many pages.
  tokens.reserve(text.size() / 2);
  children.reserve(text.size() * 3 / 4);
  do {
    while (std::optional<llvm::StringRef> comment = lexer.lexComment())
      comments.push_back(*comment);
    const uint32_t tokenIndex = tokens.size();
    const TokenKind kind = tokens.emplace_back(lexer.lexToken()).kind;

    Action action = automaton::getAction(stack.back().state, kind);
    for (; action.kind == Action::Reduce; action = automaton::getAction(stack.back().state, kind)) {
      const size_t remainingCount = stack.size() - action.length;
      const uint32_t firstElement =
          action.length == 0 ? elements.size() : stack[remainingCount].firstElement;
      stack.resize(remainingCount);
      const State state = automaton::getGotoState(stack.back().state, action);
      stack.push_back({state, firstElement});
      if (elements.size() > firstElement + 1 && cache.isNodeState(state)) {
        elements[firstElement] = addNode(llvm::ArrayRef(elements).drop_front(firstElement));
        elements.truncate(firstElement + 1);
      }
    }
    if (action.kind == Action::Reject)
      llvm::reportFatalInternalError("the text of a SyntaxTree has a syntax error");
    stack.push_back({action.target, static_cast<uint32_t>(elements.size())});
    elements.push_back({tokenIndex, tokenIndex});
  } while (tokens.back().kind != TokenKind::EndOfFile);
  addNode(elements);
}

SyntaxElement SyntaxTree::addNode(llvm::ArrayRef<SyntaxElement> nodeChildren) {
  llvm::append_range(children, nodeChildren);
  childOffsets.push_back(children.size());
  return {nodeChildren.front().firstToken, nodeChildren.back().lastToken, getNodeCount() - 1};
}

} // namespace dtiger

// Each gap between two tokens lies between two children of exactly one node, which sets its rule.
// Nodes are visited in reverse post-order, without recursion. A node is therefore visited after its
// parent, which can take over the gaps of an `else if` or of an operand to lay out a whole chain.
#include "Style.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"

namespace dtiger::format {
namespace {

using enum BreakKind;
using enum TokenKind;
using Elements = llvm::ArrayRef<SyntaxElement>;

constexpr uint8_t indentWidth = 2;
/// A longer sequence has one expression per line, even if it fits on one.
constexpr size_t maxInlineSequenceLength = 3;

/// The inclusive range of tokens from the start of one element to the end of another.
struct TokenRange {
  TokenRange(SyntaxElement first, SyntaxElement last)
      : firstToken(first.firstToken), lastToken(last.lastToken) {}
  TokenRange(Elements elements) : TokenRange(elements.front(), elements.back()) {}

  uint32_t firstToken;
  uint32_t lastToken;
};

/// Operators that form one chain have the same result. It is 0 if `kind` is not a binary operator.
int getOperatorClass(TokenKind kind) {
  switch (kind) {
  case Or: return 1;
  case And: return 2;
  case Equal:
  case NotEqual:
  case Less:
  case LessEqual:
  case Greater:
  case GreaterEqual: return 3;
  case Plus:
  case Minus: return 4;
  case Star:
  case Slash: return 5;
  default: return 0;
  }
}

bool isOpeningBracket(TokenKind kind) {
  return llvm::is_contained({LeftParen, LeftBracket, LeftBrace}, kind);
}

bool isClosingBracket(TokenKind kind) {
  return llvm::is_contained({RightParen, RightBracket, RightBrace}, kind);
}

/// Whether a space separates adjacent children of these kinds, unless their construct overrides it.
bool needsSpace(TokenKind left, TokenKind right) {
  if (isOpeningBracket(left) || left == Dot || isClosingBracket(right) ||
      llvm::is_contained({Comma, Semicolon, Colon, Dot}, right))
    return false;
  return !isOpeningBracket(right) || (left != Identifier && !isClosingBracket(left));
}

class RuleBuilder {
public:
  RuleBuilder(const SyntaxTree &tree, const Trivia &trivia)
      : tree(tree), trivia(trivia), rules(tree.tokens.size()), isInChain(tree.getNodeCount()),
        isOperand(tree.getNodeCount()), controlFlowNodes(tree.getNodeCount()) {}

  std::vector<BreakRule> buildRules() {
    const uint32_t fileIndex = tree.getNodeCount() - 1;
    for (const uint32_t nodeIndex : llvm::seq(fileIndex)) {
      const Elements children = tree.getChildren(nodeIndex);
      const TokenKind kind = getKind(children.front());
      controlFlowNodes[nodeIndex] =
          llvm::is_contained({If, While, For}, kind) ||
          (kind == LeftParen && children.size() == 3 && isControlFlow(children[1]));
    }
    layOutFile(tree.getChildren(fileIndex));
    for (const uint32_t nodeIndex : llvm::reverse(llvm::seq(fileIndex)))
      if (!isInChain[nodeIndex])
        layOutNode(nodeIndex);
    return std::move(rules);
  }

private:
  /// Returns the kind of the token `element`, or `Invalid` for a node.
  TokenKind getKind(SyntaxElement element) const {
    return element.isToken() ? tree.tokens[element.firstToken].kind : Invalid;
  }
  Elements getChildren(SyntaxElement element) const {
    return element.isToken() ? Elements() : tree.getChildren(element.nodeIndex);
  }
  /// Returns the kind of the first child of `element`, which identifies most constructs.
  TokenKind getLeadingKind(SyntaxElement element) const {
    return element.isToken() ? Invalid : getKind(getChildren(element).front());
  }
  /// Returns the index of the first token of `kind` in `elements`, or their size.
  size_t findToken(Elements elements, TokenKind kind) const {
    return llvm::find_if(elements,
                         [&](SyntaxElement element) { return getKind(element) == kind; }) -
           elements.begin();
  }
  int getBinaryOperatorClass(Elements children) const {
    return children.size() == 3 ? getOperatorClass(getKind(children[1])) : 0;
  }
  /// Whether `element` is an `if` or a loop, possibly in parentheses.
  bool isControlFlow(SyntaxElement element) const {
    return !element.isToken() && controlFlowNodes[element.nodeIndex];
  }
  bool isControlFlowOrLet(SyntaxElement element) const {
    return isControlFlow(element) || getLeadingKind(element) == Let;
  }
  bool isRecordCreation(SyntaxElement element) const {
    return getLeadingKind(element) == Identifier && getKind(getChildren(element)[1]) == LeftBrace;
  }
  /// Whether `element` is `(a; b)` or `(a)`, rather than a call such as `(f)(a)`.
  bool isSequence(SyntaxElement element) const {
    const Elements children = getChildren(element);
    return getLeadingKind(element) == LeftParen &&
           findToken(children, RightParen) + 1 == children.size();
  }

  /// Sets the rule of the gap before `element`, except for its spacing.
  BreakRule &setBreak(SyntaxElement element, BreakKind kind, TokenRange range, SyntaxElement anchor,
                      uint8_t indent = 0) {
    BreakRule &rule = rules[element.firstToken];
    rule = {.kind = kind,
            .hasSpace = rule.hasSpace,
            .indent = indent,
            .commentIndent = indent,
            .anchor = anchor.firstToken,
            .firstToken = range.firstToken,
            .lastToken = range.lastToken};
    return rule;
  }

  void setDefaultRules(Elements children) {
    for (const auto [left, right] : llvm::zip(children, children.drop_front())) {
      setBreak(right, Never, children, children.front(), indentWidth).hasSpace =
          needsSpace(getKind(left), getKind(right));
    }
  }

  void layOutFile(Elements children) {
    setDefaultRules(children);
    setLinePerItem(children.drop_back(), Always, children);
    setBreak(children.back(), Always, children, children.front());
    setBreak(children.front(), Always, children, children.front());
  }

  void layOutNode(uint32_t nodeIndex) {
    const Elements children = tree.getChildren(nodeIndex);
    setDefaultRules(children);
    if (getBinaryOperatorClass(children) != 0) {
      layOutOperatorChain(children, isOperand[nodeIndex]);
      return;
    }
    switch (getKind(children.front())) {
    case If: layOutIfChain(children); break;
    case While:
    case For: layOutLoop(children); break;
    case Let: layOutLet(children); break;
    case Minus:
      rules[children[1].firstToken].hasSpace = getLeadingKind(children[1]) == Minus;
      break;
    case Function:
    case Method:
    case Primitive: layOutFunction(children); break;
    case Class: layOutClass(children); break;
    case Type: layOutTypeDeclaration(children); break;
    default: // A variable declaration, an assignment, or an expression that has only brackets.
      layOutBrackets(children, indentWidth);
      if (llvm::is_contained({Assign, Of}, getKind(children[children.size() - 2])))
        layOutValue(children);
    }
  }

  /// Aligns the declarations or the expressions in `items`, and breaks between all or none of them.
  void setLinePerItem(Elements items, BreakKind kind, TokenRange range) {
    for (size_t index = 1; index < items.size(); ++index) {
      const bool startsItem =
          getKind(items[index]) != Semicolon && getKind(items[index - 1]) != Import;
      setBreak(items[index], startsItem ? kind : Never, range, items.front());
    }
  }

  // let var a := 1        let
  //     var b := 2          var a := 1
  // in a;                 in
  //    b                    a
  // end                   end
  //
  // The second form is for the `let` that is the whole program.
  void layOutLet(Elements children) {
    const SyntaxElement let = children.front();
    const size_t inIndex = findToken(children, In);
    const Elements declarations = children.take_front(inIndex).drop_front();
    const Elements body = children.drop_front(inIndex + 1).drop_back();
    const bool isProgram =
        let.firstToken == 0 && children.back().lastToken + 2 == tree.tokens.size();
    const bool isSimple = declarations.size() <= 1 && body.size() <= 1 &&
                          (declarations.empty() || getLeadingKind(declarations.front()) == Var) &&
                          (body.empty() || !isControlFlowOrLet(body.front()));
    const BreakKind kind = isSimple ? IfTooLong : Always;

    auto layOutSection = [&](SyntaxElement keyword, Elements items, SyntaxElement terminator) {
      const uint8_t indent =
          isProgram ? indentWidth : getTokenSpelling(getKind(keyword)).size() + 1;
      if (!items.empty())
        setBreak(items.front(), isProgram ? kind : AfterComment, children, let, indent);
      setLinePerItem(items, kind, children);
      setBreak(terminator, kind, children, let).commentIndent = indent;
    };
    layOutSection(let, declarations, children[inIndex]);
    layOutSection(children[inIndex], body, children.back());
  }

  // if a then b
  // else if c then
  //   d
  // else (e;
  //       f)
  void layOutIfChain(Elements children) {
    const SyntaxElement anchor = children.front();
    const TokenRange range = children;
    BreakKind elseKind = IfTooLong;
    while (true) {
      layOutHeaderAndBody(children.take_front(4), anchor);
      if (children.size() == 4)
        return;
      const SyntaxElement elseToken = children[4];
      const SyntaxElement elseBody = children[5];
      const bool continuesChain = getLeadingKind(elseBody) == If &&
                                  !trivia.getGapBefore(elseBody.firstToken).hasOwnLineComment();
      if (continuesChain)
        elseKind = Always;
      setBreak(elseToken, elseKind, range, anchor);
      if (!continuesChain) {
        if (isSequence(elseBody))
          setBreak(elseBody, Hanging, {elseBody, elseBody}, anchor, indentWidth);
        else
          layOutBody(elseToken, elseBody, anchor);
        return;
      }
      isInChain.set(elseBody.nodeIndex);
      children = getChildren(elseBody);
      setDefaultRules(children);
    }
  }

  void layOutLoop(Elements children) {
    if (const size_t toIndex = findToken(children, To); toIndex != children.size())
      setBreak(children[toIndex], IfTooLong, children.take_front(toIndex + 2), children.front(),
               2 * indentWidth);
    layOutHeaderAndBody(children, children.front());
  }

  /// `elements` ends in `then` or `do`, and a body. The keyword starts a line if the header has
  /// several, which separates the header from the body.
  void layOutHeaderAndBody(Elements elements, SyntaxElement anchor) {
    const Elements header = elements.drop_back();
    setBreak(header[1], AfterComment, header, elements.front(),
             getTokenSpelling(getKind(header.front())).size() + 1);
    setBreak(header.back(), IfTooLong, header, anchor);
    layOutBody(header.back(), elements.back(), anchor);
  }

  void layOutBody(SyntaxElement keyword, SyntaxElement body, SyntaxElement anchor) {
    setBreak(body, isControlFlow(body) ? Always : IfTooLong, {keyword, body}, anchor, indentWidth);
  }

  void layOutFunction(Elements children) {
    // The parameters are indented further than the body.
    layOutBrackets(children, 2 * indentWidth);
    if (getKind(children.front()) != Primitive)
      setBreak(children.back(), IfTooLong, children, children.front(), indentWidth);
  }

  void layOutTypeDeclaration(Elements children) {
    if (getKind(children[3]) == Class) {
      layOutClass(children);
      return;
    }
    layOutBrackets(children, indentWidth);
    // Each arrow outside parentheses may end a line.
    size_t depth = 0;
    size_t operandEnd = children.size();
    for (size_t index = children.size() - 1; index > 3; --index) {
      const TokenKind kind = getKind(children[index]);
      depth += (kind == RightParen) - (kind == LeftParen);
      if (kind == Arrow && depth == 0) {
        setBreak(children[index + 1], IfTooLong, {children[index], children[operandEnd - 1]},
                 children[3]);
        operandEnd = index;
      }
    }
  }

  // class A extends B {
  //   var a := 1
  // }
  void layOutClass(Elements children) {
    const size_t braceIndex = findToken(children, LeftBrace);
    const Elements members = children.drop_front(braceIndex + 1).drop_back();
    rules[children[braceIndex].firstToken].hasSpace = true;
    for (const SyntaxElement member : members)
      setBreak(member, Always, children, children.front(), indentWidth);
    setBreak(children.back(), members.empty() ? Never : Always, children, children.front())
        .commentIndent = indentWidth;
  }

  /// Lays out the last of `children`, which follows `:=` or `of`.
  void layOutValue(Elements children) {
    const SyntaxElement value = children.back();
    if (getLeadingKind(value) == Function)
      layOutTrailingFunction(value, children.front(), children.front(), indentWidth);
    else if (isControlFlowOrLet(value) || isSequence(value))
      setBreak(value, IfTooLong, {children[children.size() - 2], value}, children.front(),
               indentWidth);
    else
      setBreak(value, HangingOrFitting, {value, value}, children.front(), indentWidth);
  }

  /// If the header of the anonymous function `function` fits on the line of `parentStart`, its body
  /// is indented relative to `parentStart`. Otherwise the header starts a line at `anchor`.
  void layOutTrailingFunction(SyntaxElement function, SyntaxElement parentStart,
                              SyntaxElement anchor, uint8_t indent) {
    setBreak(function, IfTooLong, {parentStart, getChildren(function).drop_back().back()}, anchor,
             indent)
        .forwardsAnchor = true;
  }

  /// Fills lines with the operands of a chain such as `a + b - c`, with the operators at line ends.
  void layOutOperatorChain(Elements children, bool isInOperand) {
    const int operatorClass = getBinaryOperatorClass(children);
    while (true) {
      const SyntaxElement left = children[0];
      const SyntaxElement right = children[2];
      const Elements leftChildren = getChildren(left);
      const bool continuesChain = getBinaryOperatorClass(leftChildren) == operatorClass;
      setBreak(right, IfTooLong, {continuesChain ? leftChildren.back() : left, right}, left,
               isInOperand ? indentWidth : 0);
      for (const SyntaxElement operand : {left, right})
        if (!operand.isToken())
          isOperand.set(operand.nodeIndex);
      if (!continuesChain)
        return;
      isInChain.set(left.nodeIndex);
      children = leftChildren;
      setDefaultRules(children);
    }
  }

  /// Lays out each pair of brackets among `children`. They nest only in function types, where the
  /// outermost pair suffices.
  void layOutBrackets(Elements children, uint8_t hangingIndent) {
    size_t openingIndex = 0;
    size_t depth = 0;
    for (const auto [index, child] : llvm::enumerate(children)) {
      const TokenKind kind = getKind(child);
      if (isOpeningBracket(kind) && depth++ == 0)
        openingIndex = index;
      if (!isClosingBracket(kind) || --depth != 0)
        continue;
      const Elements list = children.take_front(index + 1).drop_front(openingIndex);
      setBreak(child, Never, list, list.front()).commentIndent = 1;
      if (list.size() == 2)
        continue;
      if (openingIndex == 0)
        layOutSequence(list);
      else
        layOutList(list, children.front(), hangingIndent);
    }
  }

  // (a;
  //  b)
  void layOutSequence(Elements sequence) {
    const Elements items = sequence.drop_front().drop_back();
    setBreak(items.front(), AfterComment, sequence, sequence.front(), 1);
    // On one line, `(if a then b; c)` would suggest that `c` is conditional.
    const bool isSimple =
        (items.size() + 1) / 2 <= maxInlineSequenceLength &&
        llvm::none_of(items, [&](SyntaxElement item) { return isControlFlowOrLet(item); });
    setLinePerItem(items, isSimple ? IfTooLong : Always, sequence);
  }

  /// Whether filled lines would obscure which item of `list` a comment describes, the structure of
  /// nested records, or the end of an anonymous function.
  bool needsLinePerItem(Elements list) const {
    const bool isRecord = getKind(list.front()) == LeftBrace;
    return llvm::any_of(llvm::zip(list, list.drop_front()), [&](const auto &pair) {
      const auto &[element, next] = pair;
      if (getKind(element) == Comma && !trivia.getGapBefore(next.firstToken).lineComments.empty())
        return true;
      return (isRecord && isRecordCreation(element)) ||
             (getLeadingKind(element) == Function && getKind(next) == Comma);
    });
  }

  // f(a, b,        f(
  //   c)             a, b, c)
  //
  // `list` includes its brackets. The second form is relative to `parentStart`.
  void layOutList(Elements list, SyntaxElement parentStart, uint8_t hangingIndent) {
    const Elements contents = list.drop_front().drop_back();
    const SyntaxElement anchor = contents.front();
    setBreak(anchor, Hanging, contents, parentStart, hangingIndent);
    setBreak(list.back(), Never, list, anchor);
    const bool hasLinePerItem = needsLinePerItem(list);

    SyntaxElement previousItemStart = anchor;
    for (Elements remaining = contents; !remaining.empty();) {
      const Elements item = remaining.take_front(findToken(remaining, Comma));
      const bool isFirst = remaining.size() == contents.size();
      const bool isLast = remaining.size() == item.size();
      if (isLast && !hasLinePerItem && getLeadingKind(item.front()) == Function)
        layOutTrailingFunction(item.front(), parentStart, isFirst ? parentStart : anchor,
                               isFirst ? hangingIndent : 0);
      else if (!isFirst)
        setBreak(item.front(), IfTooLong,
                 hasLinePerItem ? TokenRange(contents) : TokenRange(previousItemStart, item.back()),
                 anchor);
      if (item.size() == 3 && getKind(item[1]) == Equal)
        setBreak(item[2], Hanging, {item[2], item[2]}, item[0], indentWidth);
      previousItemStart = item.front();
      remaining = remaining.drop_front(item.size() + !isLast);
    }
  }

  const SyntaxTree &tree;
  const Trivia &trivia;
  std::vector<BreakRule> rules;
  llvm::BitVector isInChain; ///< The nodes whose rules an ancestor has set.
  llvm::BitVector isOperand; ///< The nodes whose parent is a binary expression.
  llvm::BitVector controlFlowNodes;
};

} // namespace

std::vector<BreakRule> computeBreakRules(const SyntaxTree &tree, const Trivia &trivia) {
  return RuleBuilder(tree, trivia).buildRules();
}

} // namespace dtiger::format

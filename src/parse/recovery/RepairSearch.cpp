// Burke-Fisher error repair: try every insertion, deletion, replacement and swap at the error token
// and at a few tokens before it, and measure the parse distance of each. The repair with the
// greatest parse distance is selected, and cost breaks ties. Repairs for common syntax errors are
// tried first and are preferred whenever they succeed.
#include "recovery/RepairSearch.h"

#include "dtiger/support/TypoCorrection.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dtiger {
namespace {

using enum TokenKind;

/// The maximum number of tokens after the error that are parsed to evaluate a repair.
constexpr size_t maxLookahead = 5000;

/// The insertable tokens and their costs; a likelier error has a lower cost. `MissingExpr`
/// represents any operand and `Plus` any operator.
constexpr std::pair<TokenKind, unsigned> insertions[] = {
    {Then, 1},         {Do, 1},         {In, 1},        {To, 1},        {RightParen, 2},
    {RightBracket, 2}, {RightBrace, 2}, {End, 2},       {Comma, 3},     {MissingExpr, 3},
    {Identifier, 4},   {Of, 4},         {Semicolon, 4}, {Plus, 5},      {Assign, 6},
    {Equal, 6},        {Colon, 6},      {Dot, 7},       {LeftParen, 7}, {LeftBracket, 7},
    {LeftBrace, 7},    {Else, 7},       {Var, 7},       {Function, 7},  {Type, 7},
    {Let, 7},          {If, 7},         {While, 7},     {For, 7},       {Array, 7},
    {Method, 7},       {Class, 8},      {Extends, 8},   {New, 8},       {Arrow, 8},
    {String, 8},
};
constexpr unsigned deletionCost = 5;
constexpr unsigned swapCost = 5;
constexpr unsigned replacementCost = 6;
constexpr unsigned wrongKeywordCost = 3; ///< For `function` instead of `method`, or the reverse.
constexpr unsigned backtrackCostPerToken = 3;

bool isComparison(TokenKind kind) { return kind >= Equal && kind <= GreaterEqual; }
bool isKeyword(TokenKind kind) {
  return !getTokenSpelling(kind).empty() && llvm::isAlpha(getTokenSpelling(kind)[0]);
}

class RepairSearch {
public:
  RepairSearch(const TokenList &tokenList, size_t errorIndex)
      : tokenList(tokenList), errorIndex(errorIndex),
        endIndex(std::min(errorIndex + maxLookahead, tokenList.tokens.size())) {}

  /// Evaluates the repairs at `index`. `parser` has consumed the tokens before `index`.
  void tryRepairsAt(const Recognizer &parser, size_t index) {
    if (std::optional<TokenRepair> repair = matchCommonError(parser, index))
      evaluateRepair(parser, *repair, 0);
    for (auto [token, cost] : insertions)
      evaluateRepair(parser, {TokenRepair::Insert, index, token},
                     token == Semicolon && tokenList.startsLine(index) ? 1 : cost);
    if (tokenList.getKind(index) == EndOfFile)
      return;
    bool isDuplicate = index != 0 && tokenList.getText(index) == tokenList.getText(index - 1);
    evaluateRepair(parser, {TokenRepair::Delete, index},
                   isDuplicate || tokenList.getKind(index) == Invalid ? 0 : deletionCost);
    if (tokenList.getKind(index + 1) != EndOfFile)
      evaluateRepair(parser, {TokenRepair::Swap, index}, swapCost);
    for (auto [token, cost] : insertions)
      if (token != tokenList.getKind(index))
        tryReplacement(parser, index, token, cost);
  }

  std::optional<TokenRepair> getBestRepair() const { return bestRepair; }

private:
  void tryReplacement(const Recognizer &parser, size_t index, TokenKind token, unsigned cost) {
    if (!parser.acceptsToken(token))
      return;
    TokenRepair repair{TokenRepair::Replace, index, token};
    cost += replacementCost;
    if (tokenList.getKind(index) == Identifier && isKeyword(token) &&
        getTypoDistance(tokenList.getText(index), getTokenSpelling(token))) {
      repair.diagnosticID = DiagID::MisspeltKeyword;
      cost = 0;
    } else if (token == Identifier && isKeyword(tokenList.getKind(index))) {
      repair.diagnosticID = DiagID::KeywordAsName;
    } else if (token == Method && tokenList.getKind(index) == Function) {
      repair.diagnosticID = DiagID::FunctionInClass;
      cost = wrongKeywordCost;
    } else if (token == Function && tokenList.getKind(index) == Method) {
      repair.diagnosticID = DiagID::MethodOutsideClass;
      cost = wrongKeywordCost;
    } else if (token == Plus && tokenList.getKind(index) == Semicolon) {
      repair.diagnosticID = DiagID::SequenceNeedsParentheses;
    } else if (tokenList.getKind(index) == Else && (token == Semicolon || token == Plus)) {
      repair.diagnosticID = DiagID::ElseWithoutIf;
    }
    evaluateRepair(parser, repair, cost);
  }

  /// Whether `[size] of` starts at `index`, where `size` contains no brackets.
  bool startsArraySize(size_t index) const {
    if (tokenList.getKind(index) != LeftBracket)
      return false;
    while (index + 1 < endIndex && tokenList.getKind(index) != RightBracket)
      ++index;
    return index + 1 < endIndex && tokenList.getKind(index + 1) == Of;
  }

  /// Whether the `function` at `index`, which precedes the error, starts a line outside a sequence.
  /// It then more likely follows a missing operand than starts an anonymous function.
  bool isFunctionDeclaration(size_t index) const {
    return tokenList.getKind(index) == Function && index + 1 == errorIndex && index != 0 &&
           tokenList.getKind(errorIndex) == Identifier && tokenList.startsLine(index) &&
           !llvm::is_contained({Semicolon, In, LeftParen, Comma}, tokenList.getKind(index - 1));
  }

  std::optional<TokenRepair> matchCommonError(const Recognizer &parser, size_t index) const {
    TokenKind kind = tokenList.getKind(index);
    llvm::StringRef text = tokenList.getText(index);
    if (index + 2 == errorIndex && kind == Colon &&
        (llvm::is_contained({In, RightBrace}, tokenList.getKind(errorIndex)) ||
         startsDeclaration(tokenList.getKind(errorIndex))))
      return TokenRepair{TokenRepair::Replace, index, Assign, DiagID::MissingInitialValue};
    if (index + 1 < errorIndex)
      return std::nullopt;
    if (isFunctionDeclaration(index))
      return TokenRepair{TokenRepair::Insert, index, MissingExpr};
    if (kind == Identifier && index == errorIndex && index != 0 &&
        tokenList.getKind(index - 1) == Function && tokenList.getKind(index + 1) == LeftParen &&
        !isFunctionDeclaration(index - 1))
      return TokenRepair{TokenRepair::Delete, index, Invalid, DiagID::NamedFunctionExpression};
    if (kind == Identifier && text == "return")
      return TokenRepair{TokenRepair::Delete, index, Invalid, DiagID::ReturnStatement};
    if (kind == Identifier && text == "begin")
      return TokenRepair{TokenRepair::Replace, index, LeftParen, DiagID::ForeignBlock};
    if (kind == Semicolon || kind == Comma) {
      TokenKind nextKind = tokenList.getKind(index + 1);
      if (isClosingDelimiter(nextKind) ||
          (kind == Semicolon && (nextKind == Else || nextKind == EndOfFile)))
        return TokenRepair{TokenRepair::Delete, index, Invalid, DiagID::TrailingSeparator};
      if (kind == Semicolon && index == errorIndex &&
          (nextKind == In || startsDeclaration(nextKind)))
        return TokenRepair{TokenRepair::Delete, index, Invalid, DiagID::SemicolonAfterDeclaration};
    }
    if (index != errorIndex)
      return std::nullopt;

    if (kind == Array && startsArraySize(index + 1))
      return TokenRepair{TokenRepair::Replace, index, Identifier, DiagID::ArrayNeedsTypeName};
    if (isComparison(kind) && tokenList.getKind(index - (index != 0)) != kind &&
        parser.acceptsToken(And))
      return TokenRepair{TokenRepair::Replace, index, And, DiagID::ChainedComparison};
    if (kind == Var && parser.acceptsToken(MissingExpr) && index != 0 &&
        llvm::is_contained({Semicolon, In, LeftParen}, tokenList.getKind(index - 1)))
      return TokenRepair{TokenRepair::Delete, index, Invalid, DiagID::DeclarationOutsideLet};
    if (kind == LeftBrace && tokenList.getKind(index + 1) != RightBrace &&
        (tokenList.getKind(index + 1) != Identifier || tokenList.getKind(index + 2) != Equal))
      return TokenRepair{TokenRepair::Replace, index, LeftParen, DiagID::ForeignBlock};
    if (kind == Arrow && parser.acceptsToken(Colon))
      return TokenRepair{TokenRepair::Replace, index, Colon};
    // With spaces, `x -> x + 1` is more likely an anonymous function of another language.
    if (kind == Arrow && tokenList.tokens[index].end == tokenList.tokens[index + 1].begin)
      return TokenRepair{TokenRepair::Replace, index, Dot, DiagID::ArrowForDot};
    if (kind == Equal)
      return TokenRepair{TokenRepair::Replace, index, Assign, DiagID::EqualForAssign};
    if (kind == Assign && !parser.acceptsToken(And))
      return TokenRepair{TokenRepair::Replace, index, Equal, DiagID::AssignForEqual};
    return std::nullopt;
  }

  /// Returns the index of the first token that `parser` rejects after `repair`, or `endIndex`.
  size_t computeParseDistance(Recognizer parser, const TokenRepair &repair) const {
    bool isAccepted = true;
    if (repair.kind == TokenRepair::Swap)
      isAccepted = parser.consumeToken(tokenList.getKind(repair.index + 1)) &&
                   parser.consumeToken(tokenList.getKind(repair.index));
    else if (repair.kind != TokenRepair::Delete)
      isAccepted = parser.consumeToken(repair.token);
    if (!isAccepted)
      return 0;
    if (repair.diagnosticID != DiagID::SequenceNeedsParentheses)
      return consumeTokens(parser, tokenList, repair.getResumeIndex(), endIndex);
    // The same repair applies to the remaining semicolons of the sequence.
    size_t index = repair.getResumeIndex();
    while (index < endIndex && parser.consumeToken(tokenList.getKind(index) == Semicolon &&
                                                           !parser.acceptsToken(Semicolon)
                                                       ? Plus
                                                       : tokenList.getKind(index)))
      ++index;
    return index;
  }

  void evaluateRepair(const Recognizer &parser, const TokenRepair &repair, unsigned cost) {
    bool isCertain =
        repair.diagnosticID && repair.diagnosticID != DiagID::MisspeltKeyword && cost == 0;
    if (!isCertain)
      cost += 1 + backtrackCostPerToken * (errorIndex - repair.index);
    if (bestDistance == endIndex && cost >= bestCost)
      return;
    size_t parseDistance = computeParseDistance(parser, repair);
    if (parseDistance <
        std::min(errorIndex + minParseDistance - (repair.kind == TokenRepair::Insert), endIndex))
      return;
    if (isCertain && parseDistance >= std::min(errorIndex + 2 * minParseDistance, endIndex))
      parseDistance = endIndex;
    // One or two more tokens of parse distance, in the next syntax error, are not an improvement.
    auto isSignificantlyGreater = [this](size_t first, size_t second) {
      return first > second && (first == endIndex || first >= second + minParseDistance);
    };
    if (!bestRepair || isSignificantlyGreater(parseDistance, bestDistance) ||
        (!isSignificantlyGreater(bestDistance, parseDistance) && cost < bestCost)) {
      bestRepair = repair;
      bestDistance = parseDistance;
      bestCost = cost;
    }
  }

  const TokenList &tokenList;
  size_t errorIndex;
  size_t endIndex;
  std::optional<TokenRepair> bestRepair;
  size_t bestDistance = 0;
  unsigned bestCost = 0;
};

} // namespace

size_t consumeTokens(Recognizer &parser, const TokenList &tokenList, size_t begin, size_t end) {
  size_t index = begin;
  while (index < end && parser.consumeToken(tokenList.getKind(index)))
    ++index;
  return index;
}

std::optional<TokenRepair> findRepair(const TokenList &tokenList, Recognizer parser, size_t begin,
                                      size_t errorIndex) {
  std::vector<Recognizer> parsers{parser};
  for (size_t index = begin; index < errorIndex; ++index) {
    parser.consumeToken(tokenList.getKind(index));
    parsers.push_back(parser);
  }
  // Search backwards from the error: once a repair parses up to the lookahead limit, those with a
  // higher cost are skipped.
  RepairSearch search(tokenList, errorIndex);
  // At the end of the file, no lookahead is available to validate an earlier repair.
  size_t positionCount = tokenList.getKind(errorIndex) == EndOfFile
                             ? std::min<size_t>(2, parsers.size())
                             : parsers.size();
  for (size_t backtrackDistance = 0; backtrackDistance < positionCount; ++backtrackDistance)
    search.tryRepairsAt(parsers[errorIndex - begin - backtrackDistance],
                        errorIndex - backtrackDistance);
  return search.getBestRepair();
}

} // namespace dtiger

// Repairs the syntax errors of a file in order, each with a single-token repair if RepairSearch
// finds one. Otherwise Röhrich's method applies: compute the shortest completion of the program,
// skip tokens until one is valid after a prefix of that completion, and synthesize that prefix. The
// end of the file is valid after the full completion, so recovery terminates.
//
// A few common errors need a multi-token repair, and SyntaxPatterns matches those first.
//
// The parse stack is committed only up to some tokens before the error, so that a repair can
// backtrack.
#include "recovery/Recovery.h"

#include "recovery/RepairSearch.h"
#include "recovery/SyntaxDiagnostics.h"
#include "recovery/SyntaxPatterns.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/ErrorHandling.h"

#include <limits>

namespace dtiger {
namespace {

using enum TokenKind;

/// The maximum backtrack distance from an error, in tokens: `maxBacktrack` until the searches
/// have executed `maxSearchSteps` parser actions, then `minBacktrack`.
constexpr size_t maxBacktrack = 60;
constexpr size_t minBacktrack = 1;
constexpr size_t maxSearchSteps = 5'000'000;
/// Above this number of parser actions per token, the rest of the file is skipped. Only many errors
/// inside very deep nesting reach this limit.
constexpr size_t maxStepsPerToken = 1000;
/// The maximum number of tokens synthesized to resynchronize before the end of the file.
constexpr size_t maxCompletionLength = 12;
/// The maximum number of calls to `classifyTopLevelError` per file.
constexpr size_t maxClassifications = 20;

/// Returns the first token of the shortest sequence that completes the input of `parser`.
TokenKind getNextCompletionToken(const Recognizer &parser) {
  for (TokenKind kind :
       {EndOfFile, RightParen, RightBracket, RightBrace, End, In, Then, Do, To, MissingExpr,
        Identifier, String, Assign, Equal, Colon, LeftParen, LeftBrace, Arrow, Of})
    if (parser.acceptsToken(kind))
      return kind;
  llvm::reportFatalInternalError("error recovery has no completion token for a parser state");
}

class ErrorRecovery {
public:
  ErrorRecovery(TokenList input, Program &program, Diagnostics &diagnostics)
      : tokenList(std::move(input)), program(program), diagnostics(diagnostics),
        syntaxDiagnostics(tokenList, diagnostics) {}

  std::vector<Token> repairFile(bool isImport) {
    if (isImport)
      commitToken(StartOfImport);
    canSynthesizeLet = !isImport;
    hasClasses = llvm::any_of(tokenList.tokens, [](Token token) { return token.kind == Class; });
    repairedTokens.reserve(tokenList.tokens.size());
    while (nextIndex < tokenList.tokens.size()) {
      const size_t tokenCount = tokenList.tokens.size();
      Recognizer lookaheadParser(stack);
      size_t errorIndex = consumeTokens(lookaheadParser, tokenList, nextIndex, tokenCount);
      if (errorIndex == tokenCount)
        copyTokensUpTo(tokenCount);
      else
        repairErrorAt(errorIndex);
    }
    return std::move(repairedTokens);
  }

private:
  bool affectsScopes(TokenKind kind) const {
    return startsDeclaration(kind) ||
           llvm::is_contained({LeftParen, RightParen, Let, In, End, For, While, Do}, kind) ||
           (hasClasses && llvm::is_contained({LeftBrace, RightBrace}, kind));
  }

  void repairErrorAt(size_t errorIndex) {
    // Stop once the error limit suppresses further diagnostics. `suppressedErrorCount` has weight
    // 1/4, since a lexical error causes only a few syntax errors.
    if (diagnostics.exceedsErrorLimit(reportedErrorCount + (suppressedErrorCount / 4)) ||
        stack.stepCount > 10 * maxSearchSteps + maxStepsPerToken * tokenList.tokens.size()) {
      copyTokensUpTo(errorIndex);
      program.recoveryInfo.hasMissingDeclarations = true;
      resumeAtToken(tokenList.tokens.size() - 1, std::numeric_limits<size_t>::max());
      return;
    }
    size_t backtrackDistance = searchStepCount < maxSearchSteps ? maxBacktrack : minBacktrack;
    copyTokensUpTo(errorIndex - std::min(errorIndex - nextIndex, backtrackDistance));
    if (repairPattern(errorIndex))
      return;
    std::optional<TokenRepair> repair = findFollowOnRepair(errorIndex);
    bool isSuppressed = repair || isCascadingError(errorIndex);
    if (!repair)
      repair = searchForRepair(errorIndex);

    ++(isSuppressed ? suppressedErrorCount : reportedErrorCount);
    if (repair)
      applyRepair(*repair, std::max(getErrorStart(errorIndex), repair->index), isSuppressed);
    else
      resynchronizeAtError(errorIndex, isSuppressed);
  }

  /// Where an expression may start, the parser rejects a function declaration only at its name.
  /// Returns the index of its `function` in that case, and otherwise `errorIndex`.
  size_t getErrorStart(size_t errorIndex) const {
    return errorIndex - (errorIndex > nextIndex && tokenList.getKind(errorIndex) == Identifier &&
                         tokenList.getKind(errorIndex - 1) == Function);
  }

  /// Returns whether the error at `errorIndex` matched a pattern and is repaired.
  bool repairPattern(size_t errorIndex) {
    Recognizer parser(stack);
    const size_t errorStart = getErrorStart(errorIndex);
    consumeTokens(parser, tokenList, nextIndex, errorStart);
    if (synthesizedLetCount != 0 && continueSynthesizedLet(parser, errorStart))
      return true;
    consumeTokens(parser, tokenList, errorStart, errorIndex);
    if (isCascadingError(errorIndex))
      return false;
    if (isMissingTypeAnnotation(tokenList, parser, errorIndex)) {
      repairMissingTypeAnnotation(errorIndex);
      return true;
    }
    if (std::optional<size_t> closingIndex = findArraySizeEnd(tokenList, errorIndex);
        closingIndex && (parser.acceptsToken(Of) || parser.acceptsToken(Type))) {
      copyTokensUpTo(errorIndex);
      SourceRange sizeRange{tokenList.getRange(errorIndex).begin,
                            tokenList.getRange(*closingIndex).end};
      diagnostics.report(DiagID::SizeInArrayType, sizeRange).addReplacement(sizeRange, "");
      ++reportedErrorCount;
      nextIndex = *closingIndex + 1;
      return true;
    }
    if (std::optional<size_t> endIndex = findInlineArrowEnd(tokenList, parser, errorIndex)) {
      repairInlineArrow(errorIndex, *endIndex);
      return true;
    }
    if (std::optional<DiagID> id = classifyInvalidSuffix(tokenList, parser, errorIndex)) {
      repairInvalidSuffix(*id, errorIndex);
      return true;
    }
    // Classification scans the file, so the number of attempts is limited.
    if (!canSynthesizeLet || !parser.acceptsToken(EndOfFile) ||
        ++classificationCount > maxClassifications)
      return false;
    std::optional<DiagID> id = classifyTopLevelError(tokenList, parser, errorIndex);
    if (id)
      synthesizeLet(*id, errorIndex);
    return id.has_value();
  }

  void repairMissingTypeAnnotation(size_t errorIndex) {
    copyTokensUpTo(errorIndex);
    // One diagnostic covers a whole list.
    size_t openingIndex = openDelimiters.back();
    if (std::exchange(lastUntypedListIndex, openingIndex) != openingIndex) {
      bool isField =
          openingIndex != synthesizedIndex && tokenList.getKind(openingIndex) == LeftBrace;
      diagnostics.report(DiagID::MissingTypeAnnotation, tokenList.getRange(errorIndex - 1),
                         isField ? "field" : "parameter", tokenList.getText(errorIndex - 1));
      ++reportedErrorCount;
    }
    synthesizeToken(Colon, TokenState::ContainsErrors);
    synthesizeToken(Identifier, TokenState::ContainsErrors);
  }

  /// Replaces the function type that ends before `endIndex` by a name.
  void repairInlineArrow(size_t errorIndex, size_t endIndex) {
    copyTokensUpTo(errorIndex);
    const bool followsName = tokenList.getKind(errorIndex) == Arrow;
    diagnostics.report(
        DiagID::InlineFunctionType,
        {tokenList.getRange(errorIndex - followsName).begin, tokenList.getRange(endIndex - 1).end});
    ++reportedErrorCount;
    if (followsName)
      repairedTokens.back().state = TokenState::ContainsErrors;
    else
      synthesizeToken(Identifier, TokenState::ContainsErrors);
    nextIndex = endIndex;
  }

  /// Gives the suffix at `errorIndex` a name as its operand: `f().x` becomes `f() + name.x`.
  void repairInvalidSuffix(DiagID id, size_t errorIndex) {
    copyTokensUpTo(errorIndex);
    SourceRange range = tokenList.getRange(errorIndex);
    const bool isEmptyList = tokenList.getKind(errorIndex + 1) == RightParen;
    if (isEmptyList)
      range.end = tokenList.getRange(errorIndex + 1).end;
    // One diagnostic covers a chain such as `a.f().g().h()`.
    if (std::exchange(lastSuffixCallEnd, findSuffixCallEnd(tokenList, errorIndex)) != errorIndex) {
      Diagnostic &error = diagnostics.report(id, range, tokenList.getText(errorIndex));
      if (id == DiagID::NewWithArguments && isEmptyList)
        error.addReplacement(range, "");
      ++reportedErrorCount;
    } else {
      ++suppressedErrorCount;
    }
    synthesizeToken(Plus, TokenState::ContainsErrors);
    synthesizeToken(Identifier, TokenState::ContainsErrors);
    copyTokensUpTo(errorIndex + 1);
  }

  /// Reports `id`, and encloses the whole file in a `let`.
  void synthesizeLet(DiagID id, size_t errorIndex) {
    copyTokensUpTo(errorIndex);
    ++reportedErrorCount;
    canSynthesizeLet = false;
    std::vector<Token> prefix = std::exchange(repairedTokens, {});
    stack.states = {automaton::initialState};
    synthesizeToken(Let, TokenState::Repaired);
    if (id == DiagID::TopLevelSequence)
      synthesizeToken(In, TokenState::Repaired);
    for (Token token : prefix)
      emitToken(token, synthesizedIndex);
    if (id == DiagID::MissingLet) {
      diagnostics.report(id, tokenList.getRange(0))
          .addNote(DiagID::ToMatch, tokenList.getRange(errorIndex), getTokenDescription(In))
          .addInsertion(tokenList.getRange(0).begin, "let ");
      return;
    }
    bool skipsSemicolon =
        id == DiagID::StatementAfterDeclarations && tokenList.getKind(errorIndex) == Semicolon;
    diagnostics.report(id, tokenList.getRange(errorIndex + skipsSemicolon));
    synthesizedLetCount = 1;
    if (tokenList.getKind(tokenList.tokens.size() - 2) == Semicolon)
      tokenList.tokens.erase(tokenList.tokens.end() - 2);
    uint32_t offset = tokenList.tokens[tokenList.tokens.size() - 2].end;
    tokenList.tokens.insert(tokenList.tokens.end() - 1,
                            {offset, offset, End, TokenState::Repaired});
  }

  /// After `synthesizeLet`, top-level declarations and statements may alternate without a further
  /// diagnostic. Repairs the error at `errorIndex` and returns true if that is its cause.
  bool continueSynthesizedLet(const Recognizer &parser, size_t errorIndex) {
    // Compute the nesting depth at `errorIndex` without consuming tokens that another repair may
    // edit.
    size_t depth = openDelimiters.size();
    for (size_t index = nextIndex; index < errorIndex; ++index)
      depth = depth + isOpeningDelimiter(tokenList.getKind(index)) -
              isClosingDelimiter(tokenList.getKind(index));
    if (depth > synthesizedLetCount)
      return false;
    TokenKind kind = tokenList.getKind(errorIndex);
    bool isLast = errorIndex + 2 >= tokenList.tokens.size();
    llvm::SmallVector<TokenKind, 2> insertion;
    if (parser.acceptsToken(In) && kind == Semicolon) {
      copyTokensUpTo(errorIndex);
      ++nextIndex;
      return true;
    }
    if (parser.acceptsToken(In) && (isLast || startsStatement(kind)))
      insertion = {In};
    else if (parser.acceptsToken(End) && kind == EndOfFile)
      insertion = {End};
    else if (parser.acceptsToken(Let) && startsDeclaration(kind) &&
             tokenList.getKind(errorIndex - 1) == Semicolon)
      insertion = {Let};
    else if (parser.acceptsToken(Semicolon) && startsDeclaration(kind))
      insertion = {Semicolon, Let};
    else if (parser.acceptsToken(Semicolon) && startsStatement(kind) &&
             tokenList.startsLine(errorIndex))
      insertion = {Semicolon};
    else
      return false;
    copyTokensUpTo(errorIndex);
    for (TokenKind token : insertion)
      synthesizeToken(token, TokenState::Repaired);
    synthesizedLetCount += insertion.back() == Let;
    return true;
  }

  std::optional<TokenRepair> searchForRepair(size_t errorIndex) {
    size_t initialStepCount = stack.stepCount;
    std::optional<TokenRepair> repair =
        findRepair(tokenList, Recognizer(stack), nextIndex, errorIndex);
    searchStepCount += stack.stepCount - initialStepCount;
    return repair;
  }

  bool isCascadingError(size_t errorIndex) const {
    return tokenList.tokens[errorIndex].state != TokenState::Clean ||
           (errorIndex != 0 &&
            tokenList.tokens[errorIndex - 1].state == TokenState::ContainsErrors);
  }

  /// Returns the repair for the error at `errorIndex` if it has the same cause as an earlier one.
  std::optional<TokenRepair> findFollowOnRepair(size_t errorIndex) {
    TokenKind kind = tokenList.getKind(errorIndex);
    std::optional<TokenKind> intendedKind;
    if ((kind == RightBrace || kind == End) && openBlockCount != 0)
      intendedKind = RightParen;
    if (kind == Semicolon && isInUnparenthesizedSequence &&
        llvm::none_of(llvm::seq(nextIndex, errorIndex),
                      [this](size_t index) { return startsDeclaration(tokenList.getKind(index)); }))
      intendedKind = Plus;
    Recognizer parser(stack);
    consumeTokens(parser, tokenList, nextIndex, errorIndex);
    if (!intendedKind || !parser.acceptsToken(*intendedKind))
      return std::nullopt;
    openBlockCount -= intendedKind == RightParen;
    return TokenRepair{TokenRepair::Replace, errorIndex, *intendedKind};
  }

  void commitToken(TokenKind kind) {
    Recognizer parser(stack);
    parser.consumeToken(kind);
    parser.commitStack();
  }

  void emitToken(Token token, size_t index) {
    commitToken(token.kind);
    repairedTokens.push_back(token);
    isInUnparenthesizedSequence &= !startsDeclaration(token.kind);
    if (isOpeningDelimiter(token.kind))
      openDelimiters.push_back(index);
    else if (isClosingDelimiter(token.kind))
      openDelimiters.pop_back();
  }

  void copyTokensUpTo(size_t end) {
    for (; nextIndex < end; ++nextIndex)
      emitToken(tokenList.tokens[nextIndex], nextIndex);
  }

  /// Emits a token of `kind` with an empty range at the end of the previous token.
  void synthesizeToken(TokenKind kind, TokenState state) {
    uint32_t offset = repairedTokens.empty() ? 0 : repairedTokens.back().end;
    emitToken({offset, offset, kind, state}, synthesizedIndex);
  }

  std::optional<size_t> getInnermostOpenDelimiter() const {
    return openDelimiters.empty() || openDelimiters.back() == synthesizedIndex
               ? std::nullopt
               : std::optional(openDelimiters.back());
  }

  void markTokenInvalid(size_t index) {
    if (tokenList.getKind(index) == Identifier)
      program.recoveryInfo.invalidSymbols.insert(
          program.symbols.internSymbol(tokenList.getText(index)).getIndex());
    tokenList.tokens[index].state = TokenState::ContainsErrors;
  }

  /// Marks the token at `index`, which follows a repair, unless it is `;`, `in`, `}` or the start
  /// of a declaration.
  void markSuccessorInvalid(size_t index) {
    if (!startsDeclaration(tokenList.getKind(index)) &&
        !llvm::is_contained({Semicolon, In, RightBrace}, tokenList.getKind(index)))
      markTokenInvalid(index);
  }

  void markPredecessorInvalid() {
    if (!repairedTokens.empty())
      repairedTokens.back().state = TokenState::ContainsErrors;
    if (nextIndex != 0)
      markTokenInvalid(nextIndex - 1);
  }

  void applyRepair(const TokenRepair &repair, size_t errorIndex, bool isSuppressed) {
    copyTokensUpTo(repair.index);
    if (!isSuppressed)
      syntaxDiagnostics.reportRepair(repair, getInnermostOpenDelimiter());
    isInUnparenthesizedSequence |= repair.diagnosticID == DiagID::SequenceNeedsParentheses;
    openBlockCount += repair.diagnosticID == DiagID::ForeignBlock;

    bool endsLine =
        repair.kind == TokenRepair::Insert && repair.index == errorIndex &&
        tokenList.startsLine(repair.index) &&
        (isClosingDelimiter(repair.token) || llvm::is_contained({Semicolon, In}, repair.token));
    bool isKeyword =
        repair.kind == TokenRepair::Insert && llvm::is_contained({Then, Do}, repair.token);
    // A `,` before `)` may indicate a missing argument.
    bool isCertain = (repair.isExact() && tokenList.getKind(repair.index) != Comma) || isKeyword ||
                     (endsLine && !isClosingDelimiter(repair.token));
    if (!isCertain && !endsLine) {
      markPredecessorInvalid();
      size_t successorIndex = std::max(errorIndex, repair.getResumeIndex());
      for (size_t index = repair.index; index < successorIndex; ++index)
        markTokenInvalid(index);
      markSuccessorInvalid(successorIndex);
    }
    if (!isCertain &&
        (affectsScopes(repair.token) ||
         (repair.kind != TokenRepair::Insert && affectsScopes(tokenList.getKind(repair.index)))))
      program.recoveryInfo.hasRepairedScopes = true;

    TokenState state = isCertain ? TokenState::Repaired : TokenState::ContainsErrors;
    Token original = tokenList.tokens[repair.index];
    if (repair.kind == TokenRepair::Swap) {
      // Swap the kinds but not the ranges, which must stay ordered. The tokens' text is discarded.
      synthesizeToken(tokenList.getKind(repair.index + 1), state);
      synthesizeToken(original.kind, state);
    } else if (repair.kind == TokenRepair::Replace && repair.token != String) {
      emitToken({original.begin, original.end, repair.token, state}, synthesizedIndex);
    } else if (repair.kind != TokenRepair::Delete) {
      synthesizeToken(repair.token, state);
    }
    nextIndex = repair.getResumeIndex();
  }

  void resynchronizeAtError(size_t errorIndex, bool isSuppressed) {
    copyTokensUpTo(errorIndex);
    std::vector<Recognizer> completions{Recognizer(stack)};
    if (!isSuppressed)
      syntaxDiagnostics.reportUnrepairedError(
          errorIndex, getNextCompletionToken(completions.front()), getInnermostOpenDelimiter());
    while (completions.size() <= maxCompletionLength &&
           !completions.back().acceptsToken(EndOfFile)) {
      completions.push_back(completions.back());
      completions.back().consumeToken(getNextCompletionToken(completions.back()));
    }
    const size_t lastIndex = tokenList.tokens.size() - 1;
    for (size_t index = errorIndex; index < lastIndex; ++index) {
      size_t endIndex = std::min(index + minParseDistance, lastIndex);
      for (auto [length, completion] : llvm::enumerate(completions)) {
        Recognizer parser = completion;
        if (consumeTokens(parser, tokenList, index, endIndex) == endIndex) {
          resumeAtToken(index, length);
          return;
        }
      }
    }
    resumeAtToken(lastIndex, std::numeric_limits<size_t>::max());
  }

  /// Skips to the token at `index`, and synthesizes at most `length` tokens of the completion.
  void resumeAtToken(size_t index, size_t length) {
    program.recoveryInfo.hasRepairedScopes = true;
    markPredecessorInvalid();
    for (; nextIndex < index; ++nextIndex)
      markTokenInvalid(nextIndex);
    markSuccessorInvalid(index);
    for (; length != 0 && !Recognizer(stack).acceptsToken(EndOfFile); --length)
      synthesizeToken(getNextCompletionToken(Recognizer(stack)), TokenState::ContainsErrors);
    copyTokensUpTo(index + 1);
  }

  static constexpr size_t synthesizedIndex = std::numeric_limits<size_t>::max();

  TokenList tokenList;
  Program &program;
  Diagnostics &diagnostics;
  SyntaxDiagnostics syntaxDiagnostics;
  std::vector<Token> repairedTokens;
  ParseStack stack;                   ///< The parser state after `repairedTokens`.
  std::vector<size_t> openDelimiters; ///< The indices of the unclosed brackets and `let`s.
  size_t nextIndex = 0;               ///< The index of the first unprocessed token.
  size_t reportedErrorCount = 0;
  size_t suppressedErrorCount = 0;
  size_t searchStepCount = 0;
  /// The index of the opening delimiter of the last list with a missing type annotation.
  std::optional<size_t> lastUntypedListIndex;
  size_t lastSuffixCallEnd = 0; ///< From `findSuffixCallEnd`, for the last invalid suffix.
  bool hasClasses = false;      ///< Whether a brace may delimit a scope.
  bool canSynthesizeLet = false;
  size_t classificationCount = 0;
  size_t synthesizedLetCount = 0;           ///< The `let`s that enclose top-level statements.
  bool isInUnparenthesizedSequence = false; ///< Reset at each declaration.
  size_t openBlockCount = 0;                ///< Unclosed `{` or `begin` tokens replaced by `(`.
};

} // namespace

std::vector<Token> repairSyntaxErrors(FileView view, std::vector<Token> tokens, bool isImport,
                                      Program &program, Diagnostics &diagnostics) {
  return ErrorRecovery({view, std::move(tokens)}, program, diagnostics).repairFile(isImport);
}

} // namespace dtiger

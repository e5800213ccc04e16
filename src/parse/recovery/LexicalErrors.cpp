// Inspects each token from the lexer. If it is invalid, or starts another language's syntax such as
// `==` or `//`, reports a diagnostic, determines the erroneous range, and resumes the lexer after
// it. None of the patterns can occur in a valid program.
#include "recovery/LexicalErrors.h"

#include "Literals.h"

#include "dtiger/parse/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ConvertUTF.h"

namespace dtiger {
namespace {

using enum TokenKind;
using enum TokenState;
using llvm::StringRef;

struct ForeignSpelling {
  StringRef text;
  DiagID id;
  TokenKind intendedKind; ///< Or a token with the same syntactic role.
  StringRef suggestion = "";
  bool hasFixIt = false;
  StringRef epitaSuggestion = ""; ///< Set if `suggestion` names an extension builtin.
};

constexpr ForeignSpelling foreignOperators[] = {
    {"==", DiagID::ForeignOperator, Equal, "=", true},
    {"&&", DiagID::ForeignOperator, And, "&", true},
    {"||", DiagID::ForeignOperator, Or, "|", true},
    {"=<", DiagID::ForeignOperator, LessEqual, "<=", true},
    {"=>", DiagID::ForeignOperator, GreaterEqual, ">=", true},
    {": =", DiagID::ForeignOperator, Assign, ":=", true},
    {"++", DiagID::CompoundAssignment, Invalid, "+"},
    {"!=", DiagID::BangEqual, NotEqual, "<>", true},
    {"!", DiagID::BangOperator, Minus},
    {"%", DiagID::PercentOperator, Star, "mod(a, b)", false, "a - a / b * b"},
    {"^", DiagID::CaretOperator, Star,
     "write 'bit_xor(a, b)' for exclusive or, or multiply in a loop for a power", false,
     "multiply in a loop for a power"},
    {"**", DiagID::PowerOperator, Star},
    {"<<", DiagID::ShiftOperator, Star, "write 'shift_left(a, n)'", false,
     "multiply by a power of 2"},
    {">>", DiagID::ShiftOperator, Star, "write 'shift_right(a, n)', which fills with zeros", false,
     "divide by a power of 2"},
    {"+=", DiagID::CompoundAssignment, Assign, "+"},
    {"-=", DiagID::CompoundAssignment, Assign, "-"},
    {"*=", DiagID::CompoundAssignment, Assign, "*"},
    {"/=", DiagID::CompoundAssignment, Assign, "/"},
};

constexpr ForeignSpelling foreignKeywords[] = {
    {"and", DiagID::ForeignOperator, And, "&", true},
    {"or", DiagID::ForeignOperator, Or, "|", true},
    {"div", DiagID::ForeignOperator, Slash, "/", true},
    {"mod", DiagID::ModOperator, Star, "mod(a, b)", false, "a - a / b * b"},
    {"elif", DiagID::ForeignOperator, Else, "else if", true},
    {"elsif", DiagID::ForeignOperator, Else, "else if", true},
    {"elseif", DiagID::ForeignOperator, Else, "else if", true},
};

/// The Unicode spaces common in text copied from documents: UTF-8 encoding and code point.
constexpr std::pair<StringRef, StringRef> unicodeSpaces[] = {
    {"\xC2\xA0", "00A0"},     {"\xE2\x80\x8B", "200B"}, {"\xE2\x80\xAF", "202F"},
    {"\xE3\x80\x80", "3000"}, {"\xEF\xBB\xBF", "FEFF"},
};

/// Returns the length of the curly quote (UTF-8 or Windows-1252) that starts `text`, or 0.
size_t getCurlyQuoteLength(StringRef text) {
  for (StringRef quote : {"\xE2\x80\x9C", "\xE2\x80\x9D", "\xE2\x80\x9E", "\xE2\x80\x98",
                          "\xE2\x80\x99", "\x93", "\x94"})
    if (text.starts_with(quote))
      return quote.size();
  return 0;
}

bool isNonAscii(char c) { return !llvm::isASCII(c); }

/// The blocks of Unicode spaces, punctuation and operators. They exclude superscripts, subscripts,
/// primes and letter-like symbols, which occur in identifiers.
constexpr std::pair<llvm::UTF32, llvm::UTF32> punctuationRanges[] = {
    {0x0080, 0x00A9}, {0x00AB, 0x00B1}, {0x00B4, 0x00B4}, {0x00B6, 0x00B8}, {0x00BB, 0x00BF},
    {0x00D7, 0x00D7}, {0x00F7, 0x00F7}, {0x2000, 0x2031}, {0x2035, 0x206F}, {0x2190, 0x25FF},
    {0x27C0, 0x2BFF}, {0x3000, 0x3003}, {0x3008, 0x3020}, {0xFEFF, 0xFF0F}, {0xFF1A, 0xFF20},
    {0xFF3B, 0xFF3E}, {0xFF5B, 0xFF65},
};

struct NonAsciiCharacter {
  size_t length;
  bool isPunctuation;
};

/// Decodes the start of `text` as UTF-8, or else as Latin-1.
NonAsciiCharacter decodeNonAsciiCharacter(StringRef text) {
  const llvm::UTF8 *cursor = text.bytes_begin();
  llvm::UTF32 codePoint = 0;
  if (llvm::convertUTF8Sequence(&cursor, text.bytes_end(), &codePoint, llvm::strictConversion) !=
      llvm::conversionOK) {
    codePoint = *text.bytes_begin();
    cursor = text.bytes_begin() + 1;
  }
  return {static_cast<size_t>(cursor - text.bytes_begin()),
          llvm::any_of(punctuationRanges, [&](auto range) {
            return range.first <= codePoint && codePoint <= range.second;
          })};
}

class ReportingLexer {
public:
  ReportingLexer(FileView view, Dialect dialect, Diagnostics &diagnostics)
      : view(view), text(view.getText()), dialect(dialect), diagnostics(diagnostics),
        lexer(text, dialect) {}

  std::vector<Token> lexFile() {
    do {
      Token token = lexer.lexToken();
      if (!repairToken(token))
        tokens.push_back(token);
    } while (tokens.empty() || tokens.back().kind != EndOfFile);
    return std::move(tokens);
  }

private:
  /// Reports and repairs a lexical error at `token`. Returns false if there is none.
  bool repairToken(Token token) {
    StringRef remaining = text.drop_front(token.begin);
    if (remaining.starts_with("\""))
      return repairString(token);
    if (token.kind == Integer)
      return repairFraction(token) || repairNonDecimalInteger(token);
    if ((remaining.starts_with("//") && !remaining.starts_with("//*")) || isHashComment(token)) {
      skipLineComment(token.begin);
      return true;
    }
    if (remaining.starts_with("(*") && skipForeignComment(token.begin))
      return true;
    // The token may be a keyword that is only the ASCII prefix of an identifier.
    if (token.end < text.size() && isNonAscii(text[token.end]) &&
        (llvm::isAlpha(remaining.front()) || remaining.front() == '_') &&
        repairNonAsciiIdentifier(token.begin))
      return true;
    if (token.kind == Identifier)
      return repairForeignKeyword(token);
    if (repairForeignOperator(token.begin))
      return true;
    if (token.kind != Invalid)
      return false;

    if (remaining.starts_with("/*"))
      reportUnclosedComment(token);
    else if (llvm::isDigit(remaining.front()))
      reportLargeInteger(token);
    else if (remaining.front() == '_')
      reportInvalidIdentifier(token.begin, token.end, DiagID::LeadingUnderscore);
    else if (!repairQuotes(token.begin) && !skipUnicodeSpace(token.begin) &&
             !repairNonAsciiIdentifier(token.begin) && !reportNonAsciiPunctuation(token.begin))
      reportInvalidCharacter(token.begin);
    return true;
  }

  void emitToken(uint32_t begin, uint32_t end, TokenKind kind, TokenState state) {
    tokens.push_back({begin, end, kind, state});
    lexer.resumeAtOffset(end, kind);
  }

  void skipToOffset(uint32_t offset) {
    lexer.resumeAtOffset(offset, tokens.empty() ? Let : tokens.back().kind);
  }

  /// Lexes `fragment` after a space, so that a leading `#!` is not skipped as a shebang line.
  bool hasInvalidToken(StringRef fragment) const {
    return hasLexicalError(" " + fragment.str(), dialect);
  }

  StringRef getRestOfLine(uint32_t offset) const {
    return text.drop_front(offset).take_until(isLineEnd);
  }

  /// Returns the empty range after the last non-whitespace character of the file.
  SourceRange getEndOfTextRange() const {
    uint32_t end = text.rtrim().size();
    return view.getRange(end, end);
  }

  void reportForeignSpelling(const ForeignSpelling &foreign, uint32_t begin) {
    uint32_t end = begin + foreign.text.size();
    bool usesEpitaSuggestion = dialect == Dialect::Epita && !foreign.epitaSuggestion.empty();
    Diagnostic &diagnostic =
        diagnostics.report(foreign.id, view.getRange(begin, end), foreign.text,
                           usesEpitaSuggestion ? foreign.epitaSuggestion : foreign.suggestion);
    if (foreign.hasFixIt)
      diagnostic.addReplacement(diagnostic.range, foreign.suggestion);
    emitToken(begin, end, foreign.intendedKind, foreign.hasFixIt ? Repaired : ContainsErrors);
  }

  bool repairForeignOperator(uint32_t begin) {
    for (const ForeignSpelling &foreign : foreignOperators) {
      if (text.drop_front(begin).starts_with(foreign.text)) {
        reportForeignSpelling(foreign, begin);
        return true;
      }
    }
    return false;
  }

  /// Keywords of other languages such as `and` are valid identifiers, but an identifier cannot
  /// follow an expression.
  bool repairForeignKeyword(Token token) {
    StringRef identifier = view.getText(token);
    const auto *foreign = llvm::find_if(
        foreignKeywords, [&](const ForeignSpelling &entry) { return entry.text == identifier; });
    if (foreign == std::end(foreignKeywords) || tokens.empty() ||
        !canEndExpression(tokens.back().kind))
      return false;
    // Many programs define `mod` or `div`, so this may be a call with a missing `;` before it.
    if ((foreign->intendedKind == Star || foreign->intendedKind == Slash) &&
        text.substr(token.end, 1) != " ")
      return false;
    reportForeignSpelling(*foreign, token.begin);
    if (foreign->intendedKind == Else)
      emitToken(token.end, token.end, If, Repaired);
    return true;
  }

  bool repairFraction(Token integerPart) {
    StringRef remaining = text.drop_front(integerPart.end);
    size_t digitCount =
        remaining.consume_front(".") ? remaining.take_while(llvm::isDigit).size() : 0;
    if (digitCount == 0)
      return false;
    uint32_t end = integerPart.end + 1 + digitCount;
    diagnostics.report(DiagID::FractionalNumber, view.getRange(integerPart.begin, end));
    emitToken(integerPart.begin, end, MissingExpr, Repaired);
    return true;
  }

  /// Repairs `0xFF`, `0b101` and `0o17`, of which `zeroToken` is the first token.
  bool repairNonDecimalInteger(Token zeroToken) {
    if (view.getText(zeroToken) != "0")
      return false;
    StringRef literal = text.drop_front(zeroToken.begin).take_while(llvm::isAlnum);
    if (literal.size() < 3)
      return false;
    char prefix = llvm::toLower(literal[1]);
    unsigned radix = prefix == 'x' ? 16 : (prefix == 'o' ? 8 : (prefix == 'b' ? 2 : 0));
    StringRef digits = literal.drop_front(2);
    if (!llvm::all_of(digits, [&](char digit) { return llvm::hexDigitValue(digit) < radix; }))
      return false;
    uint32_t end = zeroToken.begin + literal.size();
    Diagnostic &diagnostic =
        diagnostics.report(DiagID::NonDecimalInteger, view.getRange(zeroToken.begin, end),
                           radix == 16 ? "hexadecimal" : (radix == 8 ? "octal" : "binary"));
    if (int32_t value = 0; llvm::to_integer(digits, value, radix))
      diagnostic.addReplacement(diagnostic.range, std::to_string(value));
    emitToken(zeroToken.begin, end, MissingExpr, Repaired);
    return true;
  }

  /// Skips an ML or Pascal comment, `(* ... *)`, which may nest.
  bool skipForeignComment(uint32_t begin) {
    size_t end = begin + 2;
    for (size_t depth = 1; depth != 0; end += 2) {
      size_t closingOffset = hasUnclosedForeignComment ? StringRef::npos : text.find("*)", end);
      if (closingOffset == StringRef::npos) {
        hasUnclosedForeignComment = true; // Searching again would take quadratic time.
        return false;
      }
      depth += text.slice(end, closingOffset).count("(*") - 1;
      end = closingOffset;
    }
    StringRef contents = text.slice(begin + 2, end - 2);
    // The exit status must indicate a lexical error exactly if `contents` has one.
    Diagnostic &diagnostic = diagnostics.report(
        hasInvalidToken(contents) ? DiagID::ForeignCommentWithStrayText : DiagID::ForeignComment,
        view.getRange(begin, end));
    std::string replacement = "/*" + contents.str() + "*/";
    if (StringRef(replacement).count("/*") == 1 && StringRef(replacement).count("*/") == 1)
      diagnostic.addReplacement(diagnostic.range, replacement);
    skipToOffset(end);
    return true;
  }

  bool isHashComment(Token token) const {
    if (view.getText(token) != "#")
      return false;
    StringRef precedingText = text.take_front(token.begin).rtrim(" \t");
    return precedingText.empty() || isLineEnd(precedingText.back());
  }

  void skipLineComment(uint32_t begin) {
    StringRef line = getRestOfLine(begin);
    StringRef marker = line.take_front(line.front() == '#' ? 1 : 2);
    StringRef commentText = line.drop_front(marker.size()).trim();
    // The exit status must indicate a lexical error exactly if `line` has one.
    DiagID id = hasInvalidToken(line) ? DiagID::LineCommentWithStrayText : DiagID::LineComment;
    Diagnostic &diagnostic =
        diagnostics.report(id, view.getRange(begin, begin + line.size()), marker);
    if (!commentText.contains("/*") && !commentText.contains("*/"))
      diagnostic.addReplacement(diagnostic.range, "/* " + commentText.str() + " */");
    skipToOffset(begin + line.size());
  }

  void reportUnclosedComment(Token token) {
    Diagnostic &diagnostic = diagnostics.report(DiagID::UnclosedComment, getEndOfTextRange());
    diagnostic.addNote(DiagID::CommentOpensHere, view.getRange(token.begin, token.begin + 2));
    if (size_t nestedOffset = text.find("/*", token.begin + 2); nestedOffset != StringRef::npos)
      diagnostic.addNote(DiagID::CommentsNest, view.getRange(nestedOffset, nestedOffset + 2));
    emitToken(token.begin, token.end, Invalid, ContainsErrors);
  }

  void reportLargeInteger(Token token) {
    Diagnostic &diagnostic = diagnostics.report(DiagID::IntegerTooLarge, view.getRange(token));
    if (view.getText(token) == "2147483648" && !tokens.empty() && tokens.back().kind == Minus)
      diagnostic.addNote(DiagID::LowestInteger, diagnostic.range);
    emitToken(token.begin, token.end, MissingExpr, Repaired);
  }

  /// Reports `id` only for the first occurrence of the identifier in [`begin`, `end`).
  void reportInvalidIdentifier(uint32_t begin, uint32_t end, DiagID id) {
    StringRef name = text.slice(begin, end);
    if (invalidIdentifiers.insert(name).second)
      diagnostics.report(id, view.getRange(begin, end), name);
    emitToken(begin, end, Identifier, Repaired);
  }

  bool repairNonAsciiIdentifier(uint32_t begin) {
    uint32_t end = begin;
    while (end < text.size()) {
      if (llvm::isAlnum(text[end]) || text[end] == '_') {
        ++end;
        continue;
      }
      if (!isNonAscii(text[end]))
        break;
      auto [length, isPunctuation] = decodeNonAsciiCharacter(text.drop_front(end));
      if (isPunctuation)
        break;
      end += length;
    }
    if (llvm::isASCII(text.slice(begin, end)))
      return false;
    reportInvalidIdentifier(begin, end, DiagID::NonAsciiCharacter);
    return true;
  }

  /// Reports the non-ASCII punctuation at `begin`, such as dashes and multiplication signs.
  bool reportNonAsciiPunctuation(uint32_t begin) {
    uint32_t end = begin;
    while (end < text.size() && isNonAscii(text[end])) {
      StringRef remaining = text.drop_front(end);
      auto [length, isPunctuation] = decodeNonAsciiCharacter(remaining);
      if (end != begin && (!isPunctuation || getCurlyQuoteLength(remaining)))
        break;
      end += length;
    }
    if (end == begin)
      return false;
    diagnostics.report(DiagID::NonAsciiCharacter, view.getRange(begin, end),
                       text.slice(begin, end));
    emitToken(begin, end, Invalid, ContainsErrors);
    return true;
  }

  bool skipUnicodeSpace(uint32_t begin) {
    for (auto [space, codePoint] : unicodeSpaces) {
      StringRef remaining = text.drop_front(begin);
      if (!remaining.starts_with(space))
        continue;
      while (remaining.consume_front(space) || remaining.consume_front(" "))
        ;
      uint32_t end = text.size() - remaining.size();
      Diagnostic &diagnostic =
          diagnostics.report(DiagID::NonAsciiSpace, view.getRange(begin, end), codePoint);
      diagnostic.addReplacement(diagnostic.range, " ");
      skipToOffset(end);
      return true;
    }
    return false;
  }

  void reportInvalidCharacter(uint32_t begin) {
    auto isInvalidCharacter = [](char c) {
      return StringRef("#$'?@\\^`~").contains(c) ||
             (llvm::isASCII(c) && !llvm::isPrint(c) && !isWhitespace(c));
    };
    uint32_t end = begin + 1 + text.drop_front(begin + 1).take_while(isInvalidCharacter).size();
    diagnostics.report(DiagID::StrayCharacter, view.getRange(begin, end), text.substr(begin, 1));
    emitToken(begin, end, Invalid, ContainsErrors);
  }

  /// Repairs a single-line string at `begin` that is delimited by single or curly quotes.
  bool repairQuotes(uint32_t begin) {
    constexpr size_t maxLength = 200; // Avoids quadratic time on a line with many quotes.
    StringRef line = text.substr(begin, maxLength).take_until(isLineEnd);
    bool isSingleQuoted = line.front() == '\'';
    size_t openingLength = isSingleQuoted ? 1 : getCurlyQuoteLength(line);
    if (openingLength == 0)
      return false;
    for (size_t index = openingLength; index < line.size(); index += line[index] == '\\' ? 2 : 1) {
      size_t closingLength = line[index] == (isSingleQuoted ? '\'' : '"');
      if (!isSingleQuoted && closingLength == 0)
        closingLength = getCurlyQuoteLength(line.drop_front(index));
      if (closingLength == 0)
        continue;
      uint32_t end = begin + index + closingLength;
      Diagnostic &diagnostic = diagnostics.report(
          isSingleQuoted ? DiagID::SingleQuotes : DiagID::CurlyQuotes, view.getRange(begin, end));
      if (StringRef contents = line.slice(openingLength, index);
          !contents.contains('"') && !contents.contains("\\'"))
        diagnostic.addReplacement(diagnostic.range, '"' + contents.str() + '"');
      emitToken(begin, end, MissingExpr, Repaired);
      return true;
    }
    return false;
  }

  /// Returns whether the string `token` is terminated. Reports invalid escapes if `shouldReport`.
  bool checkEscapes(Token token, bool shouldReport) {
    for (uint32_t index = token.begin + 1; index < token.end;) {
      if (text[index] == '"')
        return true;
      if (text[index] != '\\') {
        ++index;
        continue;
      }
      EscapeSequence escape = decodeEscape(text.drop_front(index), dialect);
      if (escape.error && shouldReport)
        diagnostics.report(*escape.error, view.getRange(index, index + escape.length),
                           text.substr(index, escape.length));
      index += escape.length;
    }
    return false;
  }

  bool isUnclosedString(Token token) {
    return token.kind == Invalid && text[token.begin] == '"' && !checkEscapes(token, false);
  }

  /// Strings may span lines, so a missing quote swaps the opening and closing quotes of all later
  /// strings and is detected only at the end of the file. The error is then attributed to the first
  /// multiline string. Returns whether `token` is that string.
  bool isMissingClosingQuote(Token token) {
    StringRef firstLine = view.getText(token).take_until(isLineEnd);
    if (firstLine.size() == view.getText(token).size() || firstLine.rtrim().ends_with("\\") ||
        std::exchange(hasSearchedForMissingQuote, true))
      return false;
    Lexer lookaheadLexer = lexer;
    for (Token laterToken = lookaheadLexer.lexToken(); laterToken.kind != EndOfFile;
         laterToken = lookaheadLexer.lexToken())
      if (isUnclosedString(laterToken))
        return true;
    return false;
  }

  bool repairString(Token token) {
    if (isUnclosedString(token) || isMissingClosingQuote(token)) {
      repairUnclosedString(token.begin);
      return true;
    }
    if (token.kind == String)
      return false;
    checkEscapes(token, true);
    emitToken(token.begin, token.end, MissingExpr, Repaired);
    return true;
  }

  void repairUnclosedString(uint32_t begin) {
    StringRef line = getRestOfLine(begin);
    for (size_t index = 1; index < line.size(); ++index) {
      if (size_t length = getCurlyQuoteLength(line.drop_front(index))) {
        Diagnostic &diagnostic = diagnostics.report(
            DiagID::CurlyQuotes, view.getRange(begin + index, begin + index + length));
        diagnostic.addReplacement(diagnostic.range, "\"");
        emitToken(begin, begin + index + length, MissingExpr, Repaired);
        return;
      }
    }
    // Trailing punctuators on the line most likely belong to the enclosing expression.
    uint32_t end = begin + line.rtrim(" \t);,").size();
    diagnostics.report(DiagID::UnclosedString, view.getRange(end, end))
        .addNote(DiagID::StringOpensHere, view.getRange(begin, begin + 1));
    emitToken(begin, end, MissingExpr, ContainsErrors);
    tokens.push_back({end, end, Invalid, ContainsErrors}); // The string may include other tokens.
  }

  FileView view;
  StringRef text;
  Dialect dialect;
  Diagnostics &diagnostics;
  Lexer lexer;
  std::vector<Token> tokens;
  llvm::StringSet<> invalidIdentifiers;
  bool hasSearchedForMissingQuote = false;
  bool hasUnclosedForeignComment = false;
};

} // namespace

std::vector<Token> lexAndReportErrors(FileView view, Dialect dialect, Diagnostics &diagnostics) {
  return ReportingLexer(view, dialect, diagnostics).lexFile();
}

} // namespace dtiger

// An element of a sequence appears to belong to a body if it starts a line in the body's column, or
// follows a body that starts a line, and is indented further than the control-flow expression
// itself. Indentation is compared as text, so the result does not depend on the width of a tab.
#include "MisleadingIndentation.h"

#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace dtiger {
namespace {

using llvm::dyn_cast;
using llvm::StringRef;

/// Returns the last body of the control-flow expression `expr` and its keyword; the body is null
/// for any other `expr`.
std::pair<const Expr *, StringRef> getTrailingBody(const Expr &expr) {
  if (const auto *loop = dyn_cast<WhileExpr>(&expr))
    return {loop->body, "while"};
  if (const auto *loop = dyn_cast<ForExpr>(&expr))
    return {loop->body, "for"};
  if (const auto *conditional = dyn_cast<IfExpr>(&expr)) {
    if (conditional->elseExpr)
      return {conditional->elseExpr, "else"};
    return {conditional->thenExpr, "if"};
  }
  return {nullptr, ""};
}

/// The position of an expression in its line.
struct LinePosition {
  LinePosition(const Expr &expr, const SourceManager &sources) {
    Position position = sources.getPosition(expr.range.begin);
    line = position.line;
    prefix = position.file->getLineText(line).take_front(position.column - 1);
  }

  bool isFirstOnLine() const { return prefix.rtrim(" \t").empty(); }
  StringRef getIndentation() const { return prefix.take_front(prefix.find_first_not_of(" \t")); }

  unsigned line;
  StringRef prefix; ///< The text of the line before the expression.
};

bool isIndentedAsBody(LinePosition control, LinePosition body, LinePosition next) {
  if (next.line == body.line ? !body.isFirstOnLine()
                             : next.prefix.size() != body.prefix.size() || !next.isFirstOnLine())
    return false;
  StringRef indentation = next.getIndentation();
  return indentation.size() > control.prefix.size() &&
         indentation.starts_with(control.getIndentation()) &&
         indentation.starts_with(body.getIndentation());
}

void checkAdjacentElements(const Expr &control, const Expr &next, Diagnostics &diagnostics) {
  const SourceManager &sources = diagnostics.getSourceManager();
  for (auto trailing = getTrailingBody(control); trailing.first;
       trailing = getTrailingBody(*trailing.first)) {
    auto [body, keyword] = trailing;
    // Parentheses and `end` delimit `body` explicitly.
    if (!llvm::isa<SeqExpr, LetExpr>(body) &&
        isIndentedAsBody({control, sources}, {*body, sources}, {next, sources})) {
      diagnostics.report(DiagID::MisleadingIndentation, next.range, keyword)
          .addNote(DiagID::BodyIsOneExpression, body->range, keyword);
      return;
    }
  }
}

} // namespace

void warnIfMisleadingIndentation(const SeqExpr &sequence, Diagnostics &diagnostics) {
  if (diagnostics.getUncompilableErrorCount() != 0)
    return;
  for (auto [element, next] : llvm::zip(sequence.exprs, llvm::drop_begin(sequence.exprs)))
    checkAdjacentElements(*element, *next, diagnostics);
}

} // namespace dtiger

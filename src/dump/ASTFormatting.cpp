// Formats string literals, and the annotations of the dragon-tiger course's verbose dump.
#include "ASTFormatting.h"

#include "dtiger/support/Printable.h"

#include "llvm/ADT/StringExtras.h"

namespace dtiger {

std::string formatStringLiteral(llvm::StringRef bytes) {
  std::string literal = "\"";
  while (!bytes.empty()) {
    Glyph glyph = getFirstGlyph(bytes);
    if (size_t escapeIndex = llvm::StringRef("\n\t\r\"\\").find(bytes.front());
        escapeIndex != llvm::StringRef::npos)
      literal += {'\\', "ntr\"\\"[escapeIndex]};
    else if (glyph.text == bytes.take_front(glyph.byteCount))
      literal += glyph.text;
    else
      for (char byte : bytes.take_front(glyph.byteCount))
        literal += "\\x" + llvm::toHex(llvm::StringRef(&byte, 1));
    bytes = bytes.drop_front(glyph.byteCount);
  }
  return literal + '"';
}

llvm::StringRef getFunctionKeyword(const FunctionDecl &function) {
  if (function.self)
    return "method";
  return function.isPrimitive() ? "primitive" : "function";
}

std::string formatAnnotation(const Decl &decl) {
  if (const auto *function = llvm::dyn_cast<FunctionDecl>(&decl))
    return function->isPrimitive() ? "" : function->getMangledName();
  const auto *variable = llvm::dyn_cast<VarDecl>(&decl);
  return variable && variable->isEscaping() ? "e" : "";
}

std::string formatAnnotation(const Expr &expr, const FunctionDecl &enclosingFunction,
                             const SourceManager &sources) {
  auto formatLocation = [&](SourceRange range) {
    auto [file, line, column] = sources.getPosition(range.begin);
    return std::to_string(line) + '.' + std::to_string(column);
  };
  auto formatUse = [&](const Decl &decl, const FunctionDecl &declaringFunction) {
    std::string annotation = "decl:" + formatLocation(decl.id.range);
    unsigned depthDifference = enclosingFunction.depth - declaringFunction.depth;
    return depthDifference == 0 ? annotation
                                : annotation + " depth_diff:" + std::to_string(depthDifference);
  };
  const auto *use = llvm::dyn_cast<VarExpr>(&expr);
  if (use && use->decl)
    return formatUse(*use->decl, *(use->self ? use->self : use->decl)->owner);
  const auto *call = llvm::dyn_cast<CallExpr>(&expr);
  const FunctionDecl *function = use ? use->function : nullptr;
  if (call && !call->target)
    function = call->callee;
  if (function && function->parent)
    return formatUse(*function, *function->parent);
  if (const auto *breakExpr = llvm::dyn_cast<BreakExpr>(&expr))
    return "loop:" + formatLocation(breakExpr->loop->range);
  return "";
}

} // namespace dtiger

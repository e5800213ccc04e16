// Formatting functions shared by the text and DOT forms of --dump-ast.
#pragma once

#include "dtiger/ast/Expr.h"
#include "dtiger/support/SourceManager.h"

#include <string>

namespace dtiger {

/// Returns a string literal whose value is `bytes` in every dialect.
std::string formatStringLiteral(llvm::StringRef bytes);

/// Returns "function", "primitive" or "method".
llvm::StringRef getFunctionKeyword(const FunctionDecl &function);

/// Formats the results of name binding and escape analysis for `decl` or `expr`. Returns an empty
/// string if the node has no annotation.
std::string formatAnnotation(const Decl &decl);
std::string formatAnnotation(const Expr &expr, const FunctionDecl &enclosingFunction,
                             const SourceManager &sources);

} // namespace dtiger

// The phases of semantic analysis, in execution order. Each annotates the AST in place and accepts
// an AST in which earlier phases reported errors.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/Dialect.h"

namespace dtiger {

/// Creates a new declaration of each predeclared name, for tools that list the names in scope.
std::vector<Decl *> createPredeclaredDecls(Program &program);

/// Name binding: resolves each use of a name to its declaration, and each `break` to its loop.
/// Replaces each import by the declarations that it adds. If `isRestricted`, reports each C
/// primitive and each use of a file builtin.
void bindNames(Program &program, Dialect dialect, Diagnostics &diagnostics,
               bool isRestricted = false);

/// Assigns a type to every expression and declaration. The error type implies a reported error; a
/// violation of that invariant is an internal compiler error.
void checkTypes(Program &program, Diagnostics &diagnostics);

/// Warns of an uncalled `main`, unused declarations and unreachable code, if there are no errors.
void warnAboutDeadCode(const Program &program, Diagnostics &diagnostics);

/// For --eval: if there are no errors, reports a `program` whose result type is not int.
void requireIntResult(const Program &program, Diagnostics &diagnostics);

/// Escape analysis: marks the variables that nested functions use. Depends only on `bindNames`.
void findEscapes(Program &program);

} // namespace dtiger

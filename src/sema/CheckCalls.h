// Type checking of calls, including those of `println` and of C functions, and of the names of
// functions as values.
#pragma once

#include "dtiger/ast/Expr.h"
#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/Dialect.h"

namespace dtiger {

/// Requires that `call.callee` is set and that `call.args` have been type-checked.
void checkCallArguments(const CallExpr &call, Dialect dialect, Diagnostics &diagnostics);
/// Checks the call of a function value and returns its type. Requires that `call.target` and
/// `call.args` have been type-checked.
const Type *checkIndirectCall(const CallExpr &call, Diagnostics &diagnostics);
/// Returns the type of `use`, the name of a function, or reports that it cannot be a value.
const Type *checkFunctionValue(const VarExpr &use, Diagnostics &diagnostics);
/// Reports each function name that may be the value of the type-checked `expr`, which is unused.
void checkDiscardedValue(const Expr &expr, Diagnostics &diagnostics);

} // namespace dtiger

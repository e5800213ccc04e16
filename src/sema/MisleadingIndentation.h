// Warns of an expression that is aligned with the body of the `while`, `for` or `if` before it.
#pragma once

#include "dtiger/ast/Expr.h"
#include "dtiger/support/Diagnostics.h"

namespace dtiger {

/// Checks each pair of adjacent elements of `sequence`, unless an error has been reported: error
/// recovery may have changed the structure.
void warnIfMisleadingIndentation(const SeqExpr &sequence, Diagnostics &diagnostics);

} // namespace dtiger

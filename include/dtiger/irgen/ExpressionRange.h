// Links an instruction to the expression that it implements, through every LLVM pass.
//
// A line and a column do not identify an expression: `a`, `a[i]` and `a[i] := 0` share both. The
// two ends of the source range are therefore stored as the discriminators of two nested scopes of
// the debug location. LLVM preserves those scopes, and they affect neither lines nor variables.
#pragma once

#include "dtiger/support/SourceLocation.h"

#include <optional>

namespace llvm {
class DILocalScope;
class DILocation;
} // namespace llvm

namespace dtiger {

/// Returns a scope that is equivalent to `scope` and records `range`.
llvm::DILocalScope *attachExpressionRange(llvm::DILocalScope *scope, SourceRange range);

/// Returns the range in the scope of `location`. There is none if `location` is null, was merged
/// from several expressions, or was generated without `IROptions::recordsExpressionRanges`.
std::optional<SourceRange> getExpressionRange(const llvm::DILocation *location);

} // namespace dtiger

// Finds the functions that may outlive the call of the function that declares them.
#pragma once

#include "FunctionSummaries.h"

namespace dtiger {

struct EscapingFunctions {
  llvm::DenseMap<const FunctionDecl *, EscapeReason> reasons;
  /// The calls whose callee or arguments may have the caller's frame as their static link.
  llvm::DenseSet<const CallExpr *> framePassingCalls;
};

EscapingFunctions findEscapingFunctions(const ClosureConversion &conversion,
                                        const FunctionSummaries &summaries);

} // namespace dtiger

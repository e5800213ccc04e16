// Decides which calls to inline. LLVM's default advisor includes the failure blocks of run-time
// checks in a callee's cost, and inlines into code that executes once, which only adds compile
// time.
#pragma once

#include "llvm/Analysis/InlineAdvisor.h"

namespace dtiger {

/// Returns the weighted instruction count of `function`, excluding failure blocks and free
/// instructions. Returns early once the count exceeds `limit`.
unsigned getHotInstructionCost(const llvm::Function &function, unsigned limit);

llvm::InlineAdvisor *createInlineAdvisor(llvm::Module &module,
                                         llvm::FunctionAnalysisManager &analyses,
                                         llvm::InlineParams params, llvm::InlineContext context);

} // namespace dtiger

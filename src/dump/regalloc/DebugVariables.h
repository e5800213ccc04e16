// Adapts the debug variables, which describe memory to a debugger, to the naming of registers.
#pragma once

#include <string>

namespace llvm {
class DIExpression;
class DILocalVariable;
class Function;
} // namespace llvm

namespace dtiger {

/// Rewrites the declarations in unoptimised IR, so that SROA gives each variable's values, and no
/// others, a debug value.
void adaptDebugVariables(llvm::Function &function);

/// Returns the name of the fragment `expression` of `variable`: `s` or `s.size` for a string, and
/// `f` or `f.code` for a function value.
std::string getWordName(const llvm::DILocalVariable &variable,
                        const llvm::DIExpression &expression);

} // namespace dtiger

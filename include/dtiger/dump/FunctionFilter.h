// Finds the functions that --function selects, in the AST and in the IR.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/support/Diagnostics.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace dtiger {

/// Returns the functions whose qualified name is `name` or ends in `.name`, and reports an error if
/// there is none. Requires name binding of `program`.
std::vector<const FunctionDecl *> findFunctions(const Program &program, llvm::StringRef name,
                                                Diagnostics &diagnostics);

/// Like `findFunctions`, but without primitives. Returns all functions if `name` is absent.
std::vector<const FunctionDecl *> findDefinitions(const Program &program,
                                                  const std::optional<std::string> &name,
                                                  Diagnostics &diagnostics);

/// Returns the name of `function` in the IR.
std::string getSymbolName(const FunctionDecl &function);

/// Returns the definitions of `decls` in `module`, with their outlined regions. If `functionName`,
/// the value of --function, is absent, returns every definition, including optimiser-created ones.
std::vector<const llvm::Function *> findIRFunctions(llvm::ArrayRef<const FunctionDecl *> decls,
                                                    const llvm::Module &module,
                                                    const std::optional<std::string> &functionName,
                                                    Diagnostics &diagnostics);

} // namespace dtiger

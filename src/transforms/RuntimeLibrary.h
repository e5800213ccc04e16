// Imports the runtime into a module: attributes for its declarations, and bodies for inlining.
#pragma once

#include "runtime/abi/Abi.h"

#include "llvm/IR/Module.h"

namespace dtiger {

/// Adds to each runtime declaration in `module` the attributes that its `Effect` implies.
void addRuntimeAttributes(llvm::Module &module);

/// Links and returns the definitions of the runtime functions that `module` uses and that are
/// inlined in `phase`. No other function body is read from the bitcode.
llvm::SmallVector<llvm::Function *> linkRuntime(llvm::Module &module, runtime::Inlining phase);

} // namespace dtiger

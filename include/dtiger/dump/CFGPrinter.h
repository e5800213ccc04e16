// --dump-cfg: one DOT graph with a cluster per function. The source lines come from the module's
// debug locations.
#pragma once

#include "dtiger/support/SourceManager.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace dtiger {

void printControlFlowGraphs(const llvm::Module &module,
                            llvm::ArrayRef<const llvm::Function *> functions,
                            const SourceManager &sources, llvm::raw_ostream &out);

} // namespace dtiger

// --dump-regalloc: what the graph-colouring register allocator did, as a graph or as text.
#pragma once

#include "dtiger/codegen/Target.h"
#include "dtiger/dump/DumpFormat.h"
#include "dtiger/support/SourceManager.h"

#include "llvm/Support/raw_ostream.h"

namespace dtiger {

/// Prepares the unoptimised `module` and `target` to show register allocation on code that still
/// has the structure of the source: variables become SSA values, and no other IR pass runs.
void promoteVariables(llvm::Module &module, const Target &target);

/// Runs code generation, which modifies `module` so that it cannot be emitted again. `target` must
/// use the graph-colouring allocator, and `module` must have full debug information with
/// expression ranges, from which the values get their names.
void dumpRegisterAllocation(llvm::Module &module, llvm::ArrayRef<const llvm::Function *> functions,
                            DumpFormat format, const Target &target, const SourceManager &sources,
                            llvm::raw_ostream &out);

} // namespace dtiger

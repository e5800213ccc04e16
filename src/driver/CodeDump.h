// Dispatches the dumps that require IR generation.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/codegen/Target.h"
#include "dtiger/driver/Options.h"

namespace dtiger {

/// Writes the output of -emit-llvm, --dump-frames, --dump-ir, --dump-cfg and --dump-regalloc, as
/// `options` requests. --dump-regalloc consumes `module`.
void dumpCode(const Program &program, llvm::Module &module, const Target &target,
              const Options &options, Diagnostics &diagnostics, llvm::raw_ostream &out);

} // namespace dtiger

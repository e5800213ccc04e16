// --dump-frames: the fields of each function's frame, why each variable escapes, and the number of
// static links that each non-local use traverses.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/dump/DumpFormat.h"
#include "dtiger/support/SourceManager.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {
class DataLayout;
} // namespace llvm

namespace dtiger {

/// Requires escape analysis of `program`. `functions` must contain no primitive.
void dumpFrames(const Program &program, llvm::ArrayRef<const FunctionDecl *> functions,
                DumpFormat format, const llvm::DataLayout &dataLayout, const SourceManager &sources,
                llvm::raw_ostream &out);

} // namespace dtiger

// Writes the tables of --dump-frames into the page's document.
#pragma once

#include "ProgramIndex.h"

namespace llvm {
class DataLayout;
} // namespace llvm

namespace dtiger::explorer {

/// Writes the attribute "frames": a `Frame` for each of `index.getFunctions()`.
void writeFrames(const Program &program, const ProgramIndex &index,
                 const llvm::DataLayout &dataLayout, const SourceManager &sources,
                 llvm::json::OStream &json);

} // namespace dtiger::explorer

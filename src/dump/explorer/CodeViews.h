// Compiles one variant of the program, and writes the part of the document that shows it.
#pragma once

#include "GraphLayouts.h"
#include "ProgramIndex.h"

namespace dtiger::explorer {

/// Writes the attributes of a `Level`, except its "layouts".
void writeLevel(GeneratedModule &code, bool recordsPasses, const ProgramIndex &index,
                GraphLayouts &layouts, llvm::json::OStream &json);

/// Writes the attribute "functions" of a `Coloring`.
void writeColoring(GeneratedModule &code, const ProgramIndex &index, const SourceManager &sources,
                   GraphLayouts &layouts, llvm::json::OStream &json);

} // namespace dtiger::explorer

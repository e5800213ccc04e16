// --explore: supplies the page's writer with modules and with Graphviz.
#pragma once

#include "dtiger/ast/Program.h"
#include "dtiger/driver/Options.h"

namespace dtiger {

/// `program` is null if it has errors.
void exploreProgram(const Program *program, const Options &options, Diagnostics &diagnostics,
                    llvm::raw_ostream &out);

} // namespace dtiger

// Prints a diagnostic for editors and autograders, in the JSON format of docs/diagnostics.md.
#pragma once

#include "dtiger/support/Diagnostics.h"

#include "llvm/Support/raw_ostream.h"

namespace dtiger {

void printDiagnosticAsJson(const Diagnostic &diagnostic, const SourceManager &sources,
                           llvm::raw_ostream &out);

} // namespace dtiger

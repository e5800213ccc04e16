// Detects and reports syntax errors, and repairs the token sequence so that it parses.
#pragma once

#include "FileView.h"

#include "dtiger/ast/Program.h"
#include "dtiger/support/Diagnostics.h"

namespace dtiger {

/// Returns a repaired copy of `tokens` that the grammar accepts. Marks the tokens near an uncertain
/// repair as `ContainsErrors`, and updates the `RecoveryInfo` of `program`.
std::vector<Token> repairSyntaxErrors(FileView view, std::vector<Token> tokens, bool isImport,
                                      Program &program, Diagnostics &diagnostics);

} // namespace dtiger

// The lexer's slow path, which diagnoses and repairs lexical errors.
#pragma once

#include "FileView.h"

#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/Dialect.h"

namespace dtiger {

/// Returns all tokens of `view`, including `EndOfFile`. Reports lexical errors and other languages'
/// syntax, and substitutes the most likely intended token, or else an `Invalid` token.
std::vector<Token> lexAndReportErrors(FileView view, Dialect dialect, Diagnostics &diagnostics);

} // namespace dtiger

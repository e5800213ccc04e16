// Prints a run-time error in the JSON format of the compiler's diagnostics.
#pragma once

#include "runtime/errors/Backtrace.h"

namespace dtiger::runtime {

/// Writes one line to standard error.
void printJsonReport(SourceLocation location, const char *message, const Backtrace &backtrace);

} // namespace dtiger::runtime

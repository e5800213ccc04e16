// Prints a run-time error with its backtrace, as text or as JSON.
#pragma once

#include "runtime/abi/RuntimeError.h"

namespace dtiger::runtime {

/// Reads TIGER_ERROR_FORMAT, and sets the `sourceName` that prefixes messages without a location.
void initializeErrorReports(const char *sourceName);

/// Flushes the output, and writes the report to standard error.
void printErrorReport(SourceLocation location, const char *message);

} // namespace dtiger::runtime

// Prints diagnostics as text in the format of Clang, or as JSON.
#pragma once

#include "dtiger/support/Diagnostics.h"

#include "llvm/Support/raw_ostream.h"

namespace dtiger {

enum class DiagnosticFormat : uint8_t { Text, ColoredText, Json };

/// Returns `ColoredText` if standard error is a terminal and NO_COLOR is not set, or else `Text`.
DiagnosticFormat getDefaultDiagnosticFormat();

/// `programName` starts the text of a diagnostic that has no source location.
void printDiagnostics(llvm::ArrayRef<Diagnostic> diagnostics, const SourceManager &sources,
                      DiagnosticFormat format, llvm::raw_ostream &out,
                      llvm::StringRef programName = "dtiger");

} // namespace dtiger

// Shared by the fuzz targets: compiles a fuzzer input, and validates the resulting diagnostics.
#pragma once

#include "dtiger/frontend/CompilerInstance.h"
#include "dtiger/support/DiagnosticPrinter.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

namespace dtiger::fuzz {

inline void requireProperty(bool condition, const llvm::Twine &errorMessage) {
  if (!condition)
    llvm::reportFatalInternalError(errorMessage);
}

/// Aborts if `text` violates a property of the fuzz target. Each target defines this function.
void testInput(llvm::StringRef text, const ParseOptions &options);

struct CompiledInput : CompilerInstance {
  CompiledInput(llvm::StringRef text, const ParseOptions &options, FrontendPhase lastPhase)
      : CompilerInstance({.allWarnings = true}) {
    compileSource(text, "fuzz.tig", {.parseOptions = options, .lastPhase = lastPhase});
  }

  /// Prints the reported diagnostics as text and as JSON, and validates the encoding of the output.
  void validateDiagnostics() {
    std::vector<Diagnostic> reported = getDiagnostics().takeDiagnostics();
    for (DiagnosticFormat format : {DiagnosticFormat::Text, DiagnosticFormat::Json}) {
      std::string text;
      llvm::raw_string_ostream out(text);
      printDiagnostics(reported, getSourceManager(), format, out);
      requireProperty(llvm::json::isUTF8(text), "a diagnostic is not valid UTF-8");
      requireProperty(llvm::none_of(text, [](unsigned char c) { return c < ' ' && c != '\n'; }),
                      "a diagnostic contains a control character");
    }
  }
};

} // namespace dtiger::fuzz

// The only entry point from source files to a checked AST, shared by the driver, the fuzzers and
// the unit tests. It runs the front-end phases in order and owns their results. Files are read from
// `ParseOptions::fileSystem`.
#pragma once

#include "dtiger/parse/Parse.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

namespace dtiger {

/// In execution order.
enum class FrontendPhase : uint8_t { Read, Parse, Bind, CheckTypes, FindEscapes };

struct FrontendOptions {
  ParseOptions parseOptions = {};
  FrontendPhase lastPhase = FrontendPhase::FindEscapes;
  /// Omits `CheckTypes`, on which `FindEscapes` does not depend.
  bool skipsTypeChecking = false;
  /// Makes `CheckTypes` report a program whose result type is not int.
  bool requiresIntResult = false;
  /// If set, called at the start of each phase that runs.
  std::function<void(FrontendPhase)> onPhaseBegin = nullptr;
};

class CompilerInstance {
public:
  explicit CompilerInstance(DiagnosticOptions diagnosticOptions = {})
      : diagnostics(sources, std::move(diagnosticOptions)) {}
  CompilerInstance(const CompilerInstance &) = delete;
  CompilerInstance &operator=(const CompilerInstance &) = delete;

  /// Runs the phases up to `options.lastPhase` on the file `path`, or on standard input if `path`
  /// is "-", and returns true if no error was reported. A read error skips all later phases; any
  /// other error skips only `FindEscapes`. Call `compileFile` or `compileSource` once per instance.
  bool compileFile(llvm::StringRef path, const FrontendOptions &options = {});
  /// Like `compileFile`, but uses a copy of `source` as the contents of `path`.
  bool compileSource(llvm::StringRef source, llvm::StringRef path,
                     const FrontendOptions &options = {});

  auto &getSourceManager(this auto &self) { return self.sources; }
  auto &getDiagnostics(this auto &self) { return self.diagnostics; }
  /// Requires that the `Parse` phase has run.
  Program &getProgram() const { return *program; }

private:
  bool runPhases(const SourceFile &mainFile, const FrontendOptions &options);

  SourceManager sources;
  Diagnostics diagnostics;
  std::unique_ptr<Program> program;
};

} // namespace dtiger

// Sequences the front-end phases. Binding and type checking also run after errors, so that one
// compilation reports all independent errors.
#include "dtiger/frontend/CompilerInstance.h"

#include "dtiger/sema/Sema.h"

#include "llvm/Support/MemoryBuffer.h"

namespace dtiger {
namespace {

/// Returns whether `options` enable `phase`, and if so calls `options.onPhaseBegin`.
bool tryBeginPhase(FrontendPhase phase, const FrontendOptions &options) {
  if (phase > options.lastPhase)
    return false;
  if (options.onPhaseBegin)
    options.onPhaseBegin(phase);
  return true;
}

} // namespace

bool CompilerInstance::compileFile(llvm::StringRef path, const FrontendOptions &options) {
  tryBeginPhase(FrontendPhase::Read, options);
  const SourceFile *mainFile =
      readProgram(path, *options.parseOptions.fileSystem, sources, diagnostics);
  return mainFile && runPhases(*mainFile, options);
}

bool CompilerInstance::compileSource(llvm::StringRef source, llvm::StringRef path,
                                     const FrontendOptions &options) {
  tryBeginPhase(FrontendPhase::Read, options);
  return runPhases(sources.addFile(path.str(), llvm::MemoryBuffer::getMemBufferCopy(source)),
                   options);
}

bool CompilerInstance::runPhases(const SourceFile &mainFile, const FrontendOptions &options) {
  if (tryBeginPhase(FrontendPhase::Parse, options))
    program = parseProgram(mainFile, options.parseOptions, sources, diagnostics);
  if (tryBeginPhase(FrontendPhase::Bind, options))
    bindNames(*program, options.parseOptions.dialect, diagnostics,
              options.parseOptions.isRestricted);
  if (!options.skipsTypeChecking && tryBeginPhase(FrontendPhase::CheckTypes, options)) {
    checkTypes(*program, diagnostics);
    warnAboutDeadCode(*program, diagnostics);
    if (options.requiresIntResult)
      requireIntResult(*program, diagnostics);
  }
  if (diagnostics.hasErrors())
    return false;
  if (tryBeginPhase(FrontendPhase::FindEscapes, options))
    findEscapes(*program);
  return true;
}

} // namespace dtiger

// One invocation of the compiler: parses the command line, runs the driver on a large stack, writes
// the outputs, prints the diagnostics, and executes the program if the action requires it.
#include "dtiger/driver/Main.h"

#include "CrashReport.h"
#include "Driver.h"
#include "OutputWriter.h"
#include "ProcessState.h"

#include "dtiger/support/Printable.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Timer.h"

#include <cstdlib>
#include <utility>

namespace dtiger {
namespace {

class Invocation {
public:
  Invocation(const Options &options, const char *argv0)
      : options(options), argv0(argv0),
        inputName(escapeUnprintable(options.sourcePath.value_or(""))),
        compiler(options.diagnostics), outputWriter(options, argv0, diagnostics) {}

  ExitStatus executeAction() {
    std::optional<RunnableProgram> runnable;
    if (options.action == ActionKind::PrintHelp)
      printHelp(llvm::outs());
    else if (options.action == ActionKind::PrintVersion)
      llvm::outs() << "dtiger " DTIGER_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
    else if (options.action == ActionKind::PrintRuntimePath)
      llvm::outs() << getRuntimeArchivePath(argv0, *options.target) << '\n';
    else if (options.action == ActionKind::PrintTargets)
      for (const TargetABI &abi : getTargetABIs())
        llvm::outs() << abi.triple << '\n';
    else
      runnable = buildOutputs();

    llvm::outs().flush();
    if (std::error_code error = llvm::outs().error()) {
      llvm::outs().clear_error();
      diagnostics.report(DiagID::CannotWriteOutput, {}, error.message());
    }
    printDiagnostics(diagnostics.takeDiagnostics(), sources, options.diagnosticFormat,
                     llvm::errs());
    if (!options.llvmArguments.empty())
      llvm::TimerGroup::printAll(llvm::errs()); // For -time-passes; LLVM is never shut down.
    if (options.timeReport)
      timer.printTimes(llvm::errs());
    if (runnable && !diagnostics.hasErrors()) {
      restoreSignals();
      if (options.diagnosticFormat == DiagnosticFormat::Json)
        setenv("TIGER_ERROR_FORMAT", "json", /*overwrite=*/1);
      const std::error_code error = runnable->executeProgram(
          options.sourcePath ? sources.getFiles().front().getPath().str() : "a.out",
          options.programArguments);
      diagnostics.report(DiagID::CannotExecute, {}, error.message());
      printDiagnostics(diagnostics.takeDiagnostics(), sources, options.diagnosticFormat,
                       llvm::errs());
    }
    return diagnostics.getExitStatus();
  }

private:
  std::optional<RunnableProgram> buildOutputs() {
    installErrorHandlers(inputName.c_str());
    // Only the phases that traverse the AST or the IR need the large stack. Keeping it reserved
    // would reduce the address space of a program that runs under `ulimit -v`.
    if (options.sourcePath)
      runOnCompilerStack([&] { driver.compileFile(*options.sourcePath); });
    if (!diagnostics.hasErrors())
      outputWriter.checkPaths();
    else if (options.action == ActionKind::Explore && !driver.getCode().front().empty())
      writeErrorPage();
    if (diagnostics.hasErrors())
      return std::nullopt;
    timer.beginPhase(options.linksProgram() ? "linking" : "writing the output of");
    return outputWriter.writeOutputs(driver.program, driver.getCode());
  }

  /// The page of an invalid program is the only output that is written after an error.
  void writeErrorPage() {
    Diagnostics outputDiagnostics(sources);
    OutputWriter pageWriter(options, argv0, outputDiagnostics);
    pageWriter.checkPaths();
    pageWriter.writeOutputs(nullptr, driver.getCode());
    printDiagnostics(outputDiagnostics.takeDiagnostics(), sources, options.diagnosticFormat,
                     llvm::errs());
  }

  const Options &options;
  const char *argv0;
  const std::string inputName;
  PhaseTimer timer;
  CompilerInstance compiler;
  const SourceManager &sources = compiler.getSourceManager();
  Diagnostics &diagnostics = compiler.getDiagnostics();
  OutputWriter outputWriter;
  Driver driver{options, compiler, timer};
};

} // namespace

int runCompiler(int argc, char **argv) {
  initializeSignals();
  SourceManager emptySources;
  Diagnostics usageDiagnostics(emptySources);
  const Options options = parseOptions({argv + 1, argv + argc}, usageDiagnostics);
  printDiagnostics(usageDiagnostics.takeDiagnostics(), emptySources, options.diagnosticFormat,
                   llvm::errs());
  if (usageDiagnostics.hasErrors())
    return std::to_underlying(usageDiagnostics.getExitStatus());

  // `invocation` is never destroyed, because freeing a large AST and module only delays the exit.
  static Invocation &invocation = *new Invocation(options, argv[0]);
  return std::to_underlying(invocation.executeAction());
}

} // namespace dtiger

// The formatter's executable. Files are processed independently, so an error in one does not stop
// the others. As for dtiger, the exit status is the lowest of all errors.
#include "Options.h"
#include "ReplaceFile.h"

#include "dtiger/format/Format.h"
#include "dtiger/parse/Parse.h"
#include "dtiger/support/DiagnosticPrinter.h"
#include "dtiger/support/Limits.h"
#include "dtiger/support/Printable.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/ProgramStack.h"

#include <set>
#include <utility>

namespace {

using namespace dtiger;
using namespace dtiger::format;

constexpr llvm::StringLiteral programName = "dtiger-format";
/// The status of --check if a file would change.
constexpr ExitStatus unformattedStatus{1};

ExitStatus flushDiagnostics(Diagnostics &diagnostics) {
  printDiagnostics(diagnostics.takeDiagnostics(), diagnostics.getSourceManager(),
                   getDefaultDiagnosticFormat(), llvm::errs(), programName);
  return diagnostics.getExitStatus();
}

ExitStatus processFile(llvm::StringRef path, const Options &options) {
  SourceManager sources;
  Diagnostics diagnostics(sources, {.noWarnings = true});
  const SourceFile *file = readProgram(path, *llvm::vfs::getRealFileSystem(), sources, diagnostics);
  const std::optional<std::string> formatted =
      file ? formatFile(*file, options.dialect, sources, diagnostics) : std::nullopt;
  if (!formatted)
    return flushDiagnostics(diagnostics);

  if (options.action == ActionKind::Print) {
    llvm::outs() << *formatted;
  } else if (*formatted != file->getContents()) {
    if (options.action == ActionKind::Check) {
      llvm::outs() << escapeUnprintable(file->getPath()) << '\n';
      return unformattedStatus;
    }
    if (const std::error_code error = replaceFile(path, *formatted))
      diagnostics.report(DiagID::CannotWrite, {}, path, error.message());
  }
  return flushDiagnostics(diagnostics);
}

ExitStatus flushStandardOutput() {
  SourceManager sources;
  Diagnostics diagnostics(sources);
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    diagnostics.report(DiagID::CannotWriteOutput, {}, error.message());
  }
  return flushDiagnostics(diagnostics);
}

} // namespace

int main(int argc, char **argv) {
  const std::expected<Options, std::string> options = parseOptions({argv + 1, argv + argc});
  if (!options) {
    llvm::errs() << programName << ": error: " << escapeUnprintable(options.error()) << "; see '"
                 << programName << " --help'\n";
    return std::to_underlying(ExitStatus::Usage);
  }

  std::set<ExitStatus> statuses;
  if (options->action == ActionKind::PrintHelp)
    printHelp(llvm::outs());
  else if (options->action == ActionKind::PrintVersion)
    llvm::outs() << programName << " " DTIGER_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  else
    llvm::runOnNewStack(compilerStackBytes, [&] {
      for (const std::string &path : options->paths)
        statuses.insert(processFile(path, *options));
    });
  statuses.insert(flushStandardOutput());
  statuses.erase(ExitStatus::Success);
  return std::to_underlying(statuses.empty() ? ExitStatus::Success : *statuses.begin());
}

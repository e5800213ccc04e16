// Runs lld's ELF linker in this process, which takes a fraction of the time that starting a linker
// does, and extracts the missing symbols and libraries from its diagnostics, which are not
// localised.
#include "dtiger/link/Link.h"

#include "lld/Common/Driver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <system_error>

LLD_HAS_DRIVER(elf)

// Stubs for code that lld refers to and dtiger does not need. See UnusedSymbols.ld.in.
extern "C" void dtigerDoNothing() {}

// NOLINTNEXTLINE(misc-use-internal-linkage): LLVM's LTO library declares it.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder &) {}};
}

// Replaces `lld::tryCreateFile`, which tests that the output can be created. It uses the path as a
// pattern for a temporary name, and so fails in any directory whose name contains `%`.
// NOLINTBEGIN(misc-use-internal-linkage): lld calls it.
std::error_code
    skipOutputTest(llvm::StringRef) asm("__wrap__ZN3lld13tryCreateFileEN4llvm9StringRefE");
std::error_code skipOutputTest(llvm::StringRef /*path*/) { return {}; }
// NOLINTEND(misc-use-internal-linkage)

using namespace llvm;

namespace dtiger {
namespace {

/// Turns a fatal error of LLVM, such as a write to a full file system, into a failure of the link.
void exitLinker(void *output, const char *reason, bool /*generateCrashDiagnostic*/) {
  *static_cast<raw_ostream *>(output) << "ld.lld: error: " << reason << '\n';
  sys::Process::Exit(1); // Returns from `lldMain`.
}

} // namespace

LinkResult runLinker(ArrayRef<std::string> arguments) {
  // Threads would slow down a link of this size, and their stacks count against `ulimit -v`.
  // --mmap-output-file builds the output in anonymous memory and then writes it. By default lld
  // maps the file itself, and a full file system raises SIGBUS.
  std::vector<const char *> command{"ld.lld", "--threads=1", "--mmap-output-file",
                                    "--error-limit=0"};
  for (const std::string &argument : arguments)
    command.push_back(argument.c_str());

  LinkResult result;
  raw_string_ostream output(result.linkerOutput);
  remove_fatal_error_handler();
  const ScopedFatalErrorHandler fatalErrorHandler(exitLinker, static_cast<raw_ostream *>(&output));
  // Without crash recovery, a fatal error in lld exits the process and leaves the temporary files.
  CrashRecoveryContext::Enable();
  const int exitStatus =
      lld::lldMain(command, output, output, {{lld::Gnu, &lld::elf::link}}).retCode;
  CrashRecoveryContext::Disable();
  if (exitStatus == 0)
    return result;

  if (CrashRecoveryContext::isCrash(exitStatus))
    output << "ld.lld: error: crashed with status " << exitStatus << '\n';
  result.status = LinkResult::Status::Failed;
  for (StringRef line : split(result.linkerOutput, '\n')) {
    if (line.consume_front("ld.lld: error: undefined symbol: "))
      result.undefinedSymbols.push_back(line.str());
    else if (line.consume_front("ld.lld: error: unable to find library -l"))
      result.missingLibraries.push_back(line.str());
  }
  return result;
}

} // namespace dtiger

// Clang's driver, used as a library, finds the C library and GCC's startup files in the layouts of
// the Linux distributions, and builds the linker's command line. Its compiler is not linked in, so
// C and assembly files need the Clang executable.
#include "dtiger/link/Toolchain.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

using namespace llvm;

namespace dtiger {
namespace {

/// Clang would parse a `path` that starts with `-` as an option, or with `@` as a response file.
std::string formatFileArgument(StringRef path) {
  return ((path.starts_with("-") || path.starts_with("@") ? "./" : "") + path).str();
}

std::string formatArgument(const LinkInput &input) {
  switch (input.kind) {
  case LinkInput::Kind::File: return formatFileArgument(input.value);
  case LinkInput::Kind::Library: return "-l" + input.value;
  case LinkInput::Kind::LinkerOptions: return "-Wl," + input.value;
  }
  std::unreachable();
}

/// Returns the flags that compiling and linking have in common.
std::vector<std::string> getTargetFlags(const Toolchain &toolchain) {
  std::vector<std::string> flags{"--target=" + toolchain.target.triple.str(), "-Qunused-arguments"};
  if (!toolchain.sysroot.empty())
    flags.push_back("--sysroot=" + toolchain.sysroot);
  return flags;
}

const char *getExecutableKindFlag(const TargetABI &target, bool isStatic) {
  if (!isStatic)
    return target.isPositionIndependent ? "-pie" : "-no-pie";
  // For RISC-V, glibc 2.36 has no startup file for a static position-independent executable.
  return target.isPositionIndependent && target.architecture != Architecture::RISCV64
             ? "-static-pie"
             : "-static";
}

std::vector<std::string> buildDriverArguments(const Toolchain &toolchain,
                                              const LinkOptions &options, StringRef outputPath) {
  std::vector<std::string> arguments{"clang", "--no-default-config", "-o",
                                     formatFileArgument(outputPath),
                                     getExecutableKindFlag(toolchain.target, options.isStatic)};
  append_range(arguments, getTargetFlags(toolchain));
  // glibc for MIPS is marked as requiring an executable stack, and lld enforces that.
  if (toolchain.target.architecture == Architecture::Mipsel)
    arguments.emplace_back("-Wl,-z,execstack");
  // Backtraces use libgcc's unwinder, and a program must not need libgcc_s at run time.
  // Except on MIPS: lld 22 misorders the GOT if libgcc_eh.a calls a function such as `memset`
  // through it and the runtime calls the same function through the PLT.
  if (toolchain.target.architecture != Architecture::Mipsel)
    arguments.emplace_back("-static-libgcc");
  // That archive may have debug information, which is larger than a small program.
  if (!options.hasForeignInputs && !options.hasDebugInfo)
    arguments.emplace_back("-Wl,--strip-debug");
  for (const std::string &directory : options.libraryDirectories)
    arguments.push_back("-L" + directory);
  // Not -Wl, which would split a directory at its commas.
  for (const std::string &directory : options.runPaths)
    append_values(arguments, "-Xlinker", "-rpath=" + directory);
  transform(options.inputs, std::back_inserter(arguments), formatArgument);
  return arguments;
}

/// Clang names libgcc before and after libc. lld would read it twice, and needs it only once.
void removeRepeatedLibgcc(std::vector<std::string> &arguments) {
  for (const char *library : {"-lgcc", "-lgcc_eh"}) {
    const auto lastOccurrence = std::ranges::find_last(arguments, library).begin();
    arguments.erase(std::remove(arguments.begin(), lastOccurrence, library), lastOccurrence);
  }
}

std::optional<std::string> findLibraryRoot(const clang::driver::ToolChain &clangToolchain) {
  // `GetFilePath` returns its argument if it finds no such file.
  SmallString<128> startupFile(clangToolchain.GetFilePath("crt1.o"));
  if (startupFile == "crt1.o" || clangToolchain.GetFilePath("crtbegin.o") == "crtbegin.o")
    return std::nullopt;
  StringRef directory = sys::path::parent_path(startupFile);
  // Debian's multiarch layout has a further level, as in /usr/lib/aarch64-linux-gnu.
  if (sys::path::filename(directory).contains("-linux-"))
    directory = sys::path::parent_path(directory);
  return (directory + "/..").str();
}

class DiagnosticCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level /*level*/,
                        const clang::Diagnostic &diagnostic) override {
    diagnostic.FormatDiagnostic(text);
    text += '\n';
  }

  SmallString<0> text;
};

} // namespace

std::vector<std::string> Toolchain::getCLibraryPackages() const {
  const std::string suffix =
      target.isHost() ? "" : ("-" + target.debianArchitecture + "-cross").str();
  return {"libc6-dev" + suffix, "libgcc-12-dev" + suffix};
}

std::string Toolchain::getEmulatorName() const { return ("qemu-" + target.getShortName()).str(); }

Expected<LinkCommand> Toolchain::buildLinkCommand(const LinkOptions &options,
                                                  StringRef outputPath) const {
  clang::DiagnosticOptions diagnosticOptions;
  DiagnosticCollector collector;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), diagnosticOptions,
                                       &collector, /*ShouldOwnClient=*/false);
  // The driver prefers files that are installed beside its executable. This path has none.
  clang::driver::Driver driver(runtimeDirectory + "/bin/clang", target.triple, diagnostics);
  const std::vector<std::string> arguments = buildDriverArguments(*this, options, outputPath);
  const std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(
      to_vector(map_range(arguments, [](const std::string &string) { return string.c_str(); }))));
  if (diagnostics.hasErrorOccurred() || compilation->getJobs().size() != 1)
    return createStringError(collector.text);

  const opt::ArgStringList &linkerArguments = compilation->getJobs().begin()->getArguments();
  LinkCommand command{{linkerArguments.begin(), linkerArguments.end()},
                      findLibraryRoot(compilation->getDefaultToolChain())};
  removeRepeatedLibgcc(command.arguments);
  // GNU ld has this among its built-in directories, and lld has none.
  if (target.isHost())
    command.arguments.push_back("-L" + sysroot + "/usr/local/lib");
  return command;
}

Error Toolchain::compileSource(StringRef clangPath, ArrayRef<std::string> flags,
                               StringRef sourcePath, StringRef objectPath,
                               StringRef logPath) const {
  // Through its standard output, Clang cannot recreate the object after this process is
  // interrupted. But after an error it removes its output by name, even if that is `-`.
  std::vector<std::string> command{clangPath.str(), "-c", formatFileArgument(sourcePath), "-o",
                                   sys::fs::exists("-") ? formatFileArgument(objectPath) : "-"};
  append_range(command, getTargetFlags(*this));
  append_range(command, flags);
  std::string errorMessage;
  if (sys::ExecuteAndWait(clangPath, to_vector_of<StringRef>(command), /*Env=*/std::nullopt,
                          {StringRef(), objectPath, logPath}, /*SecondsToWait=*/0,
                          /*MemoryLimit=*/0, &errorMessage) == 0)
    return Error::success();
  return createStringError(errorMessage.empty() ? "" : (clangPath + ": " + errorMessage).str());
}

std::optional<std::string> findClang() {
  for (const StringRef name : {"clang-22", "clang"})
    if (const ErrorOr<std::string> path = sys::findProgramByName(name))
      return *path;
  return std::nullopt;
}

} // namespace dtiger

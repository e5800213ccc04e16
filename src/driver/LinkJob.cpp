// --run must behave as the executable does. The JIT is much faster than the linker, but has no
// static constructors, thread-local storage or archives. So it links only programs that need
// nothing but the runtime and libc.so; for any other, --run links an executable.
#include "LinkJob.h"

#include "dtiger/support/Printable.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <cstdlib>
#include <ranges>
#include <utility>

namespace dtiger {
namespace {

namespace fs = llvm::sys::fs;
using enum LinkResult::Status;

/// For AArch64 and RISC-V, Clang's -march takes only an instruction set, and -mcpu a CPU.
std::string getCPUFlag(const TargetABI &target, llvm::StringRef name) {
  const bool needsCPUFlag =
      (target.architecture == Architecture::AArch64 && !name.starts_with("armv")) ||
      (target.architecture == Architecture::RISCV64 && !name.starts_with("rv64"));
  return ((needsCPUFlag ? "-mcpu=" : "-march=") + name).str();
}

std::vector<std::string> getCFlags(const Options &options) {
  // A backtrace needs the unwind tables, which are not the default on MIPS.
  std::vector<std::string> flags{"-O" + std::to_string(options.optLevel),
                                 "-fasynchronous-unwind-tables"};
  if (options.debugInfo)
    flags.emplace_back("-g");
  if (!options.target->isPositionIndependent)
    flags.emplace_back("-fno-pic");
  if (options.keepsFramePointer)
    flags.emplace_back("-fno-omit-frame-pointer");
  if (options.disablesInlining)
    flags.emplace_back("-fno-inline");
  if (options.cpu)
    flags.push_back(getCPUFlag(*options.target, *options.cpu));
  for (const std::string &directory : options.importDirectories)
    flags.push_back("-I" + directory);
  for (const std::string &mapping : options.debugPrefixMap)
    flags.push_back("-fdebug-prefix-map=" + mapping);
  return flags;
}

/// Moves libraries after the files that may need them, but never across linker options, since one
/// such as `-Bstatic` applies to what follows it.
void moveLibrariesAfterFiles(std::vector<LinkInput> &inputs) {
  const auto areMovable = [](const LinkInput &first, const LinkInput &second) {
    return first.kind != LinkInput::Kind::LinkerOptions &&
           second.kind != LinkInput::Kind::LinkerOptions;
  };
  for (auto group : inputs | std::views::chunk_by(areMovable))
    std::ranges::stable_partition(group, &LinkInput::isFile);
}

/// Forwards the output of Clang or lld to standard error.
void printToolOutput(llvm::StringRef output) {
  for (const llvm::StringRef line : llvm::split(output, '\n'))
    if (!line.empty())
      llvm::errs() << escapeUnprintable(line) << '\n';
}

/// Returns whether perf has started this process. It sets the variable for its child.
bool isProfiled() { return std::getenv("PERF_BUILDID_DIR") != nullptr; }

} // namespace

Toolchain LinkJob::getToolchain() const {
  return {*options.target, options.sysroot,
          llvm::sys::path::parent_path(getRuntimeArchivePath(argv0, *options.target)).str()};
}

bool LinkJob::canUseJIT() const {
  return options.linkInputs.empty() && !options.linksStatically && options.sysroot.empty() &&
         options.target->isHost();
}

std::string LinkJob::createObject(const std::string &sourcePath) {
  return objects.emplace_back(sourcePath).file.path.str().str();
}

std::vector<std::string> LinkJob::writePartitions(llvm::ArrayRef<llvm::StringRef> partitions) {
  std::vector<std::string> paths;
  for (const llvm::StringRef contents : partitions) {
    paths.push_back(createObject(options.sourcePath.value_or("")));
    objects.back().file.writeContents(contents);
  }
  for (const TemporaryObject &temporary : objects)
    if (temporary.file.error && !diagnostics.hasErrors())
      diagnostics.report(DiagID::NoTemporaryFile, {}, temporary.file.error.message());
  return paths;
}

LinkOptions LinkJob::getLinkOptions(llvm::ArrayRef<llvm::StringRef> partitions) {
  LinkOptions linkOptions{.inputs = options.linkInputs,
                          .libraryDirectories = options.libraryDirectories,
                          .runPaths = {},
                          .isStatic = options.linksStatically,
                          .hasForeignInputs = !options.linkInputs.empty(),
                          .hasDebugInfo = options.debugInfo};
  std::vector<LinkInput> &inputs = linkOptions.inputs;
  for (LinkInput &input : inputs)
    if (input.isFile() && isSourceFileName(input.value))
      input.value = createObject(input.value);
  for (const auto [index, path] : llvm::enumerate(writePartitions(partitions)))
    inputs.insert(inputs.begin() + static_cast<ptrdiff_t>(index), {LinkInput::Kind::File, path});
  moveLibrariesAfterFiles(inputs);

  // The runtime follows the files that call it, and precedes libraries that may also define `main`.
  const std::string runtimePath = getRuntimeArchivePath(argv0, *options.target);
  if (const std::error_code error = fs::access(runtimePath, fs::AccessMode::Exist))
    diagnostics.report(DiagID::CannotRead, {}, runtimePath, error.message());
  const auto lastFile = std::ranges::find_if(inputs.rbegin(), inputs.rend(), &LinkInput::isFile);
  inputs.insert(lastFile.base(), {LinkInput::Kind::File, runtimePath});

  // An explicit run path replaces the default, but `$ORIGIN` in it has no meaning under --run.
  if (!options.linksStatically &&
      (options.action == ActionKind::Run || !hasExplicitRunPath(inputs)))
    addRunPaths(linkOptions);
  for (const std::string &directory : linkOptions.runPaths)
    if (!isValidRunPath(directory))
      diagnostics.report(DiagID::InvalidRunPath, {}, directory);
  return linkOptions;
}

void LinkJob::checkPackages(const Toolchain &toolchain, const LinkCommand &command) {
  std::vector<std::string> missingItems;
  std::vector<std::string> packages;
  if (!command.libraryRoot) {
    missingItems.push_back("the C library for " + options.target->triple.str());
    packages = toolchain.getCLibraryPackages();
  }
  if (options.action == ActionKind::Run && !options.target->isHost()) {
    const std::string name = toolchain.getEmulatorName();
    if (const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name)) {
      emulator = {*path, command.libraryRoot.value_or("")};
    } else {
      missingItems.push_back("'" + name + "'");
      packages.emplace_back("qemu-user");
    }
  }
  if (!missingItems.empty())
    diagnostics.report(DiagID::MissingPackages, {}, llvm::join(missingItems, " or "),
                       llvm::join(packages, " "));
}

void LinkJob::compileSources(const Toolchain &toolchain) {
  for (const TemporaryObject &object : objects) {
    if (!isSourceFileName(object.sourcePath))
      continue;
    const std::optional<std::string> clangPath = findClang();
    if (!clangPath) {
      diagnostics.report(DiagID::NoClang, {}, object.sourcePath);
      return;
    }
    const TemporaryFile logFile(getTemporaryDirectory(), "log");
    llvm::Error error = toolchain.compileSource(*clangPath, getCFlags(options), object.sourcePath,
                                                object.file.path, logFile.path);
    if (const auto log = llvm::MemoryBuffer::getFile(logFile.path))
      printToolOutput((*log)->getBuffer());
    if (error) {
      printToolOutput(toString(std::move(error)));
      diagnostics.report(DiagID::CompilationFailed, {}, object.sourcePath);
    }
  }
}

void LinkJob::reportResult(LinkResult result, const Program *program) {
  for (const std::string &library : result.missingLibraries)
    diagnostics.report(DiagID::NoLibrary, {}, library);
  llvm::StringSet<> undefinedSymbols(llvm::from_range, result.undefinedSymbols);
  if (program)
    for (const FunctionDecl *function : program->functions)
      if (function->isPrimitive() && undefinedSymbols.erase(function->id.getText()))
        diagnostics.report(DiagID::UndefinedPrimitive, function->id.range, function->id.name);
  if (diagnostics.hasErrors() && undefinedSymbols.empty())
    return;
  // The names of temporary files mean nothing to the reader.
  std::string &output = result.linkerOutput;
  for (const TemporaryObject &object : objects)
    output = llvm::join(llvm::split(output, object.file.path), object.sourcePath);
  printToolOutput(output);
  if (result.status == Failed)
    diagnostics.report(DiagID::LinkFailed, {});
}

void LinkJob::linkExecutable(const Program *program, llvm::ArrayRef<llvm::StringRef> partitions,
                             llvm::StringRef outputPath) {
  const llvm::scope_exit objectCleanup([&] { objects.clear(); });
  const LinkOptions linkOptions = getLinkOptions(partitions);
  if (diagnostics.hasErrors())
    return;
  const Toolchain toolchain = getToolchain();
  llvm::Expected<LinkCommand> command = toolchain.buildLinkCommand(linkOptions, outputPath);
  if (!command) {
    reportResult({.status = Failed, .linkerOutput = toString(command.takeError())}, program);
    return;
  }
  checkPackages(toolchain, *command);
  if (!diagnostics.hasErrors())
    compileSources(toolchain);
  hasRunLinker = !diagnostics.hasErrors();
  if (!hasRunLinker)
    return;
  LinkResult result = runLinker(command->arguments);
  // After an option such as `-Wl,--version`, an empty file must not replace an earlier output.
  if (uint64_t size = 0;
      result.status == Linked && (fs::file_size(outputPath, size) || size == 0)) {
    result.status = Failed;
    result.linkerOutput += "ld.lld: no executable was written\n";
  }
  reportResult(std::move(result), program);
}

void LinkJob::linkObject(llvm::ArrayRef<llvm::StringRef> partitions, llvm::StringRef outputPath) {
  const llvm::scope_exit objectCleanup([&] { objects.clear(); });
  std::vector<std::string> arguments{"--relocatable", "-o", outputPath.str()};
  arguments.append_range(writePartitions(partitions));
  if (!diagnostics.hasErrors())
    reportResult(runLinker(arguments), nullptr);
}

std::optional<RunnableProgram>
LinkJob::linkRunnableProgram(const Program *program, llvm::ArrayRef<llvm::StringRef> partitions) {
  std::optional<LinkResult> jitResult;
  if (canUseJIT()) {
    jitResult = linkObjectsInMemory(partitions, options.debugInfo, isProfiled());
    if (jitResult->status == Linked)
      return RunnableProgram(jitResult->entryPoint);
  }
  // Unlike the JIT, the linker searches libc_nonshared.a, which defines `atexit`, and libgcc.a.
  const TemporaryFile executable(getTemporaryDirectory(), "tmp", executableMode);
  if (executable.error)
    diagnostics.report(DiagID::NoTemporaryFile, {}, executable.error.message());
  else
    linkExecutable(program, partitions, executable.path);
  if (diagnostics.hasErrors()) {
    // Without the C library's development files, only the JIT can name the undefined symbols.
    if (jitResult && !hasRunLinker)
      reportResult(std::move(*jitResult), program);
    return std::nullopt;
  }
  const llvm::ErrorOr<RunnableProgram> runnable = RunnableProgram::loadExecutable(
      executable.path, options.debugInfo, isProfiled() && !emulator, emulator);
  if (!runnable) {
    diagnostics.report(DiagID::CannotExecute, {}, runnable.getError().message());
    return std::nullopt;
  }
  return *runnable;
}

} // namespace dtiger

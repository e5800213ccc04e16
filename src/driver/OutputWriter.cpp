// The dependency file is written first and committed last, so that a failure of either output
// leaves both unchanged.
#include "OutputWriter.h"

#include "Dependencies.h"
#include "OutputFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace dtiger {
namespace {

namespace fs = llvm::sys::fs;

llvm::SmallString<128> normalizePath(llvm::StringRef path) {
  llvm::SmallString<128> absolutePath(path);
  std::ignore = fs::make_absolute(absolutePath);
  llvm::sys::path::remove_dots(absolutePath);
  return absolutePath;
}

} // namespace

void OutputWriter::checkPaths() {
  std::vector<std::string> inputs = options.responseFiles;
  for (const LinkInput &input : options.linkInputs) {
    if (!input.isFile())
      continue;
    inputs.push_back(input.value);
    llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(input.value);
    if (const std::error_code error =
            file ? fs::closeFile(*file) : errorToErrorCode(file.takeError()))
      diagnostics.report(DiagID::CannotRead, {}, input.value, error.message());
  }
  for (const SourceFile &file : diagnostics.getSourceManager().getFiles())
    inputs.push_back(file.getPath().str());
  for (const std::string &output : {options.outputPath, options.dependencyFile.value_or("-")})
    if (output != "-" && fs::is_regular_file(output) &&
        llvm::any_of(inputs,
                     [&](const std::string &input) { return fs::equivalent(input, output); }))
      diagnostics.report(DiagID::OutputIsInput, {}, output);
  if (options.dependencyFile && !isStream(options.outputPath) &&
      normalizePath(*options.dependencyFile) == normalizePath(options.outputPath))
    diagnostics.report(DiagID::ConflictingOptions, {}, "-MD", "-o " + options.outputPath);
}

std::optional<RunnableProgram> OutputWriter::writeOutputs(const Program *program,
                                                          llvm::ArrayRef<llvm::StringRef> code) {
  std::optional<OutputFile> dependencyFile;
  std::string dependencyRules;
  if (options.dependencyFile) {
    dependencyFile.emplace(*options.dependencyFile, diagnostics);
    dependencyRules = formatDependencyRules(options, diagnostics);
    dependencyFile->writeContents(dependencyRules);
  }
  if (diagnostics.hasErrors())
    return std::nullopt;

  std::optional<RunnableProgram> runnable;
  if (options.action == ActionKind::Run) {
    runnable = linkJob.linkRunnableProgram(program, code);
  } else if (options.action != ActionKind::Check) {
    OutputFile output(options.outputPath, diagnostics,
                      options.action == ActionKind::LinkExecutable ? executableMode : dataFileMode);
    if (options.action != ActionKind::LinkExecutable && code.size() == 1) {
      output.writeContents(code.front());
    } else if (const std::optional<llvm::StringRef> temporaryPath = output.getTemporaryPath()) {
      if (options.action == ActionKind::LinkExecutable)
        linkJob.linkExecutable(program, code, *temporaryPath);
      else
        linkJob.linkObject(code, *temporaryPath);
    }
    output.commitContents();
  }
  if (dependencyFile)
    dependencyFile->commitContents();
  return runnable;
}

} // namespace dtiger

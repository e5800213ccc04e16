// Runs the front end over a file system that records each lookup, including the failed ones, so
// that creating, changing or removing any of those files makes the analysis out of date.
#include "dtiger/ide/Analysis.h"

#include "dtiger/sema/Sema.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

#include <tuple>

namespace dtiger::ide {

class RecordingFileSystem final : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override {
    llvm::ErrorOr<llvm::vfs::Status> result = ProxyFileSystem::status(path);
    versionsByPath.try_emplace(path.str(), getFileVersion(result));
    return result;
  }

  bool isUpToDate() const {
    return llvm::all_of(versionsByPath, [this](const auto &entry) {
      return getFileVersion(getUnderlyingFS().status(entry.getKey())) == entry.getValue();
    });
  }

private:
  /// Empty if there is no regular file.
  using FileVersion =
      std::optional<std::tuple<llvm::sys::fs::UniqueID, llvm::sys::TimePoint<>, uint64_t>>;

  static FileVersion getFileVersion(const llvm::ErrorOr<llvm::vfs::Status> &status) {
    if (!status || !status->isRegularFile())
      return std::nullopt;
    return std::tuple(status->getUniqueID(), status->getLastModificationTime(), status->getSize());
  }

  llvm::StringMap<FileVersion> versionsByPath;
};

namespace {

DiagnosticOptions getDiagnosticOptions(llvm::StringRef mainPath) {
  DiagnosticOptions options{.errorLimit = 100, .allWarnings = true};
  // The users of the declarations in a `.tih` file are its importers.
  if (mainPath.ends_with(".tih"))
    for (DiagID id : {DiagID::UnusedVariable, DiagID::UnusedFunction, DiagID::UncalledMain})
      options.warningOverrides[id] = false;
  return options;
}

} // namespace

std::string getCanonicalPath(llvm::StringRef path, llvm::vfs::FileSystem &fileSystem) {
  llvm::SmallString<128> realPath;
  if (!fileSystem.getRealPath(path, realPath))
    return std::string(realPath);
  const llvm::StringRef directory = llvm::sys::path::parent_path(path);
  if (directory.empty() || fileSystem.getRealPath(directory, realPath))
    return path.str();
  llvm::sys::path::append(realPath, llvm::sys::path::filename(path));
  return std::string(realPath);
}

Analysis::Analysis(std::string path, ParseOptions parseOptions, FrontendPhase lastPhase)
    : mainPath(std::move(path)), options(std::move(parseOptions)),
      fileSystem(llvm::makeIntrusiveRefCnt<RecordingFileSystem>(options.fileSystem)),
      compiler(getDiagnosticOptions(mainPath)) {
  bool isParsed = false;
  FrontendOptions frontendOptions{
      .parseOptions = options, .lastPhase = lastPhase, .onPhaseBegin = [&](FrontendPhase phase) {
        isParsed |= phase == FrontendPhase::Parse;
      }};
  frontendOptions.parseOptions.fileSystem = fileSystem;
  const bool isValid = compiler.compileFile(mainPath, frontendOptions);
  program = isParsed ? &compiler.getProgram() : nullptr;
  if (program && lastPhase == FrontendPhase::FindEscapes) {
    if (!isValid) // The compiler omits this phase after an error.
      findEscapes(*program);
    predeclaredDecls = createPredeclaredDecls(*program);
  }
  diagnostics = compiler.getDiagnostics().takeDiagnostics();
  for (const SourceFile &file : getSources().getFiles()) {
    pathsByFile[&file] = ide::getCanonicalPath(file.getPath(), *options.fileSystem);
    filesByPath.try_emplace(pathsByFile[&file], &file);
  }
}

Analysis::~Analysis() = default;

bool Analysis::isUpToDate() const { return fileSystem->isUpToDate(); }

bool Analysis::isParsedWithoutErrors() const {
  const ExitStatus lowestStatus = compiler.getDiagnostics().getExitStatus();
  return lowestStatus == ExitStatus::Success || lowestStatus > ExitStatus::Syntax;
}

const ReferenceIndex &Analysis::getIndex() const {
  if (!index)
    index = program ? ReferenceIndex(*program, getSources()) : ReferenceIndex();
  return *index;
}

} // namespace dtiger::ide

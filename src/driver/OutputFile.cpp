// The temporary file is created in the destination's directory, because `rename` is atomic only
// within one file system. If the rename is not permitted, the contents are copied instead.
#include "OutputFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <cerrno>

namespace dtiger {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeFile(llvm::StringRef path, llvm::StringRef contents) {
  if (path == "-") {
    llvm::outs() << contents; // Its errors are reported when it is flushed.
    return {};
  }
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  if (error)
    return error;
  stream << contents;
  stream.close(); // Some file systems report a full disk only now.
  error = stream.error();
  stream.clear_error();
  return error;
}

/// Returns whether `error` means that a directory's entries cannot be changed. That happens without
/// write permission, for another user's file in a sticky directory, and for a bind-mounted file.
bool forbidsReplacement(std::error_code error) {
  return llvm::is_contained({EACCES, EPERM, EROFS, EBUSY}, error.value());
}

} // namespace

bool isStream(llvm::StringRef path) {
  fs::file_status status;
  // /dev/stdout is a symbolic link, possibly to a regular file.
  return path == "-" || (!fs::status(path, status) && fs::is_other(status)) ||
         (path.starts_with("/dev/") && fs::is_symlink_file(path)) || path.starts_with("/proc/");
}

std::string getTemporaryDirectory() {
  llvm::SmallString<128> directory;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, directory);
  return fs::is_directory(directory) && fs::can_write(directory) ? directory.str().str() : "/tmp";
}

TemporaryFile::TemporaryFile(llvm::StringRef directory, llvm::StringRef extension, unsigned mode)
    : path(directory) {
  // `directory` is not part of the name pattern, where each `%` would be replaced.
  llvm::SmallString<32> name;
  fs::createUniquePath(".dtiger-%%%%%%%%%%%%." + extension, name, /*MakeAbsolute=*/false);
  llvm::sys::path::append(path, name);
  llvm::sys::RemoveFileOnSignal(path);
  int descriptor = -1;
  error = fs::openFileForWrite(path, descriptor, fs::CD_CreateNew, fs::OF_None, mode);
  if (error)
    path.clear();
  else
    error = fs::closeFile(descriptor);
}

TemporaryFile::~TemporaryFile() { std::ignore = fs::remove(path); }

void TemporaryFile::writeContents(llvm::StringRef contents) {
  if (!error)
    error = writeFile(path, contents);
}

OutputFile::OutputFile(llvm::StringRef destination, Diagnostics &diagnostics, unsigned mode)
    : path(destination), mode(mode), writesInPlace(isStream(path)), diagnostics(diagnostics) {
  if (path != "-" && fs::is_directory(path)) {
    reportWriteError(std::make_error_code(std::errc::is_a_directory));
  } else if (!writesInPlace) {
    const std::error_code error =
        temporaryFile.emplace(llvm::sys::path::parent_path(path), "tmp", mode).error;
    writesInPlace = forbidsReplacement(error) && fs::can_write(path);
    if (writesInPlace)
      temporaryFile.reset();
    else
      reportWriteError(error);
  }
}

void OutputFile::reportWriteError(std::error_code error) {
  if (error && !diagnostics.hasErrors())
    diagnostics.report(DiagID::CannotWrite, {}, path, error.message());
}

void OutputFile::writeContents(llvm::StringRef contents) {
  pendingContents = contents;
  if (temporaryFile) {
    temporaryFile->writeContents(contents);
    reportWriteError(temporaryFile->error);
  }
}

std::optional<llvm::StringRef> OutputFile::getTemporaryPath() {
  if (diagnostics.hasErrors())
    return std::nullopt;
  const TemporaryFile &file =
      temporaryFile ? *temporaryFile : temporaryFile.emplace(getTemporaryDirectory(), "tmp", mode);
  if (!file.error)
    return file.path;
  diagnostics.report(DiagID::NoTemporaryFile, {}, file.error.message());
  return std::nullopt;
}

std::error_code OutputFile::copyTemporaryFile(llvm::StringRef temporaryPath) const {
  const auto contents = llvm::MemoryBuffer::getFile(temporaryPath);
  if (!contents)
    return contents.getError();
  if (const std::error_code error = writeFile(path, (*contents)->getBuffer()))
    return error;
  // Only the owner can add execute permission. As with ld, failing to do so is not an error.
  const llvm::ErrorOr<fs::perms> oldMode = fs::getPermissions(path);
  const llvm::ErrorOr<fs::perms> newMode = fs::getPermissions(temporaryPath);
  if (!isStream(path) && oldMode && newMode)
    std::ignore = fs::setPermissions(path, *oldMode | (*newMode & fs::all_exe));
  return {};
}

void OutputFile::commitContents() {
  if (diagnostics.hasErrors())
    return;
  if (!temporaryFile) {
    reportWriteError(writeFile(path, pendingContents));
    return;
  }
  const std::error_code error =
      writesInPlace ? std::error_code() : fs::rename(temporaryFile->path, path);
  reportWriteError(
      writesInPlace || forbidsReplacement(error) ? copyTemporaryFile(temporaryFile->path) : error);
}

} // namespace dtiger

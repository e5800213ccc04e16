// Writes a temporary file in the same directory, and renames it. Unlike the compiler's outputs, a
// source file cannot be regenerated, so there is no fallback that overwrites it in place.
#include "ReplaceFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>

namespace dtiger::format {

namespace fs = llvm::sys::fs;

std::error_code replaceFile(llvm::StringRef path, llvm::StringRef contents) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status))
    return error;
  if (!fs::is_regular_file(status))
    return std::make_error_code(std::errc::operation_not_supported);
  // Renaming alone would also replace a read-only file.
  if (const std::error_code error = fs::access(path, fs::AccessMode::Write))
    return error;
  llvm::SmallString<128> realPath;
  if (const std::error_code error = fs::real_path(path, realPath))
    return error;

  // The directory is not part of the name pattern, where each `%` would be replaced.
  llvm::SmallString<32> temporaryName;
  fs::createUniquePath(".dtiger-format-%%%%%%%%%%%%.tmp", temporaryName, /*MakeAbsolute=*/false);
  llvm::SmallString<128> temporaryPath = llvm::sys::path::parent_path(realPath);
  llvm::sys::path::append(temporaryPath, temporaryName);
  llvm::sys::RemoveFileOnSignal(temporaryPath);
  std::signal(SIGXFSZ, SIG_IGN); // Exceeding `ulimit -f` becomes a write error.
  const llvm::scope_exit removeOnExit([&] {
    std::ignore = fs::remove(temporaryPath);
    llvm::sys::DontRemoveFileOnSignal(temporaryPath);
  });

  int descriptor = -1;
  if (const std::error_code error = fs::openFileForWrite(
          temporaryPath, descriptor, fs::CD_CreateNew, fs::OF_None, fs::owner_read))
    return error;
  // Only root can change the owner, but a member of the file's group can still keep the group.
  if (fs::changeFileOwnership(descriptor, status.getUser(), status.getGroup()))
    std::ignore = fs::changeFileOwnership(descriptor, UINT32_MAX, status.getGroup());
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << contents;
  stream.close(); // Some file systems report a full disk only now.
  std::error_code error = stream.error();
  stream.clear_error();
  if (!error)
    error = fs::setPermissions(temporaryPath, status.permissions());
  return error ? error : fs::rename(temporaryPath, realPath);
}

} // namespace dtiger::format

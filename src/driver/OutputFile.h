// An output file that is replaced atomically. It is written under a temporary name, which is
// removed on failure or interruption, and then renamed, so an earlier file stays unchanged until
// the end. Streams, and files that may be written but not replaced, are written in place at that
// point.
#pragma once

#include "dtiger/support/Diagnostics.h"

#include "llvm/ADT/SmallString.h"

namespace dtiger {

/// The modes of new files, before the umask is applied.
inline constexpr unsigned dataFileMode = 0666;
inline constexpr unsigned executableMode = 0777;

/// Returns whether `path` is standard output, a device or a FIFO, which renaming would replace.
bool isStream(llvm::StringRef path);

/// Returns TMPDIR if that is a writable directory, or else /tmp.
std::string getTemporaryDirectory();

/// A file that is removed when this object is destroyed or the process is interrupted.
class TemporaryFile {
public:
  TemporaryFile(llvm::StringRef directory, llvm::StringRef extension, unsigned mode = dataFileMode);
  TemporaryFile(const TemporaryFile &) = delete;
  ~TemporaryFile();

  void writeContents(llvm::StringRef contents);

  llvm::SmallString<128> path;
  std::error_code error;
};

class OutputFile {
public:
  /// `-` is standard output. Reports a `destination` that cannot be written.
  OutputFile(llvm::StringRef destination, Diagnostics &diagnostics, unsigned mode = dataFileMode);

  /// `contents` must stay valid until `commitContents`.
  void writeContents(llvm::StringRef contents);
  /// Alternative to `writeContents`: returns the linker's output path, or nullopt after an error.
  std::optional<llvm::StringRef> getTemporaryPath();
  /// Replaces the destination with the contents, unless an error has been reported.
  void commitContents();

private:
  void reportWriteError(std::error_code error);
  std::error_code copyTemporaryFile(llvm::StringRef temporaryPath) const;

  std::string path;
  unsigned mode;
  bool writesInPlace;
  std::optional<TemporaryFile> temporaryFile;
  llvm::StringRef pendingContents; ///< Used if there is no `temporaryFile`.
  Diagnostics &diagnostics;
};

} // namespace dtiger

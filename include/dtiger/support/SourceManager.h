// Owns the source files of a program and decodes locations into files, lines and columns.
//
// Each time a file is entered, from the command line or by an `import`, it is assigned a new range
// of locations. A location therefore also identifies the chain of imports that contains it.
#pragma once

#include "dtiger/support/SourceLocation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MemoryBuffer.h"

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace dtiger {

class SourceFile {
public:
  /// `buffer` must be NUL-terminated, as LLVM's buffers are by default.
  SourceFile(std::string path, std::unique_ptr<llvm::MemoryBuffer> buffer);

  /// The path as written on the command line or in the import; `<stdin>` for standard input.
  llvm::StringRef getPath() const { return path; }
  /// The NUL-terminated contents, without the byte order mark.
  llvm::StringRef getText() const { return text; }
  /// The bytes of the file, with any byte order mark.
  llvm::StringRef getContents() const { return buffer->getBuffer(); }
  /// The one-based number of the line that contains `offset`. LF, CRLF and CR each terminate a
  /// line.
  unsigned getLineNumber(uint32_t offset) const;
  uint32_t getLineStart(unsigned line) const { return getLineStarts()[line - 1]; }
  /// The text of `line` without its line terminator.
  llvm::StringRef getLineText(unsigned line) const;

private:
  const std::vector<uint32_t> &getLineStarts() const;

  std::string path;
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  llvm::StringRef text;
  /// Computed lazily, since checking a valid program requires no line numbers.
  mutable std::vector<uint32_t> lineStarts;
  mutable std::once_flag lineStartsFlag;
};

/// A decoded location. `line` and `column` are one-based, and `column` counts bytes.
struct Position {
  const SourceFile *file;
  unsigned line;
  unsigned column;
};

class SourceManager {
public:
  const SourceFile &addFile(std::string path, std::unique_ptr<llvm::MemoryBuffer> buffer);
  /// Assigns a new range of locations to `file` and returns the location of its first byte.
  /// `importLoc` is invalid for the main file.
  SourceLoc enterFile(const SourceFile &file, SourceLoc importLoc = {});

  /// Every file that was read, without duplicates, starting with the main file.
  const std::deque<SourceFile> &getFiles() const { return sourceFiles; }

  /// Decodes `loc`, which must be valid, with two binary searches.
  Position getPosition(SourceLoc loc) const;
  /// The source text of `range`, which must be valid.
  llvm::StringRef getText(SourceRange range) const;
  /// The location of the import that entered the file of `loc`; invalid for the main file. `loc`
  /// must be valid.
  SourceLoc getImportLoc(SourceLoc loc) const { return getInstance(loc).importLoc; }
  /// Whether `first` precedes `second`. Imported text is ordered at the location of its `import`.
  bool isBefore(SourceLoc first, SourceLoc second) const;

  /// `path` as debug information records it: the last matching entry of `debugPrefixMap` applies.
  std::string getDebugPath(llvm::StringRef path) const;
  llvm::ArrayRef<std::string> debugPrefixMap; ///< Each entry is `OLD=NEW`.

private:
  struct FileInstance {
    const SourceFile *file;
    SourceLoc start;
    SourceLoc importLoc;
  };
  const FileInstance &getInstance(SourceLoc loc) const;

  std::deque<SourceFile> sourceFiles;
  std::vector<FileInstance> instances;
  SourceLoc nextStart{1};
};

} // namespace dtiger

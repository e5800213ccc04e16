// Reads source files and resolves imports.
//
// Under -std=epita, thirty small files that each import the next one twice expand to gigabytes of
// source. The size is therefore computed before parsing, in one traversal that caches each file's
// expanded size.
#include "SourceLoader.h"

#include "Literals.h"

#include "dtiger/parse/Lexer.h"
#include "dtiger/support/Limits.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

namespace dtiger {
namespace {

namespace fs = llvm::sys::fs;
using BufferOrError = llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>;

/// Fails if `stream` exceeds `maxSourceBytes`; LLVM would read until memory is exhausted.
BufferOrError readStream(fs::file_t stream) {
  constexpr size_t chunkSize = 64 << 10;
  llvm::SmallVector<char, 0> bytes;
  while (bytes.size() <= maxSourceBytes) {
    size_t size = bytes.size();
    bytes.resize_for_overwrite(size + chunkSize);
    llvm::Expected<size_t> count = fs::readNativeFile(stream, {bytes.data() + size, chunkSize});
    if (!count)
      return llvm::errorToErrorCode(count.takeError());
    bytes.truncate(size + *count);
    if (*count == 0)
      return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes));
  }
  return std::errc::file_too_large;
}

BufferOrError readFile(llvm::StringRef path, llvm::vfs::FileSystem &fileSystem) {
  llvm::ErrorOr<llvm::vfs::Status> status = fileSystem.status(path);
  if (!status)
    return status.getError();
  if (status->isDirectory())
    return std::errc::is_a_directory;
  if (status->isRegularFile()) {
    if (status->getSize() > maxSourceBytes)
      return std::errc::file_too_large;
    return fileSystem.getBufferForFile(path, static_cast<int64_t>(status->getSize()));
  }
  // `path` is a pipe or a device, and `llvm::vfs::File` cannot limit the size of a read.
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return llvm::errorToErrorCode(file.takeError());
  llvm::scope_exit closeOnExit([&] { std::ignore = fs::closeFile(*file); });
  return readStream(*file);
}

/// Returns the unique IDs of the file at `path` and of its directory.
std::pair<fs::UniqueID, fs::UniqueID> getUniqueIDs(llvm::StringRef path,
                                                   llvm::vfs::FileSystem &fileSystem) {
  llvm::StringRef directory = llvm::sys::path::parent_path(path);
  auto getUniqueID = [&](llvm::StringRef entryPath) {
    // If `status` fails, reading the file also fails and reports the error.
    llvm::ErrorOr<llvm::vfs::Status> status = fileSystem.status(entryPath);
    return status ? status->getUniqueID() : fs::UniqueID(0, 0);
  };
  return {getUniqueID(path), getUniqueID(directory.empty() ? "." : directory)};
}

} // namespace

void reportSourceTooLarge(SourceRange range, Diagnostics &diagnostics) {
  diagnostics.report(DiagID::SourceTooLarge, range, maxSourceBytes >> 20);
}

const SourceFile *readProgram(llvm::StringRef path, llvm::vfs::FileSystem &fileSystem,
                              SourceManager &sources, Diagnostics &diagnostics) {
  std::string name = path == "-" ? "<stdin>" : path.str();
  BufferOrError contents =
      path == "-" ? readStream(fs::getStdinHandle()) : readFile(path, fileSystem);
  if (contents)
    return &sources.addFile(name, std::move(*contents));
  if (contents.getError() == std::errc::file_too_large) {
    SourceLoc start =
        sources.enterFile(sources.addFile(name, llvm::MemoryBuffer::getMemBuffer("...")));
    reportSourceTooLarge({start, start}, diagnostics);
  } else {
    diagnostics.report(DiagID::CannotRead, {}, name, contents.getError().message());
  }
  return nullptr;
}

SourceLoader::ResolvedImport SourceLoader::loadFile(const std::string &path) {
  if (loadedFiles.empty()) { // An import may refer to the main file.
    const SourceFile &mainFile = sources.getFiles().front();
    loadedFiles[getUniqueIDs(mainFile.getPath(), *options.fileSystem)] = &mainFile;
  }
  const SourceFile *&file = loadedFiles[getUniqueIDs(path, *options.fileSystem)];
  if (!file) {
    BufferOrError contents = readFile(path, *options.fileSystem);
    if (!contents)
      return {nullptr, contents.getError()};
    file = &sources.addFile(path, std::move(*contents));
  }
  llvm::SmallString<128> realPath;
  if (options.fileSystem->getRealPath(path,
                                      realPath)) // Fails for a deleted file under /proc/self/fd.
    realPath = path;
  return {file, {}, std::string(realPath)};
}

const SourceLoader::ResolvedImport &SourceLoader::resolveImport(const SourceFile &importer,
                                                                llvm::StringRef name) {
  auto [entry, isNew] = imports.try_emplace({&importer, name.str()});
  if (!isNew || name.contains('\0'))
    return entry->second;
  llvm::SmallVector<llvm::StringRef> directories{llvm::sys::path::parent_path(importer.getPath())};
  directories.append(options.importDirectories.begin(), options.importDirectories.end());
  for (llvm::StringRef directory : directories) {
    llvm::SmallString<128> path(llvm::sys::path::is_absolute(name) ? "" : directory);
    llvm::sys::path::append(path, name);
    const bool isAllowed = !restriction || restriction->allowsPath(path);
    entry->second.violatesRestriction |= !isAllowed;
    if (auto status = options.fileSystem->status(path); status && status->isRegularFile()) {
      if (isAllowed)
        entry->second = loadFile(std::string(path));
      break;
    }
  }
  return entry->second;
}

bool SourceLoader::checkRestriction(const SourceFile &mainFile) {
  if (!restriction || restriction->allowsMainFile())
    return true;
  diagnostics.report(DiagID::RestrictedProgram, {}, mainFile.getPath());
  return false;
}

bool SourceLoader::checkExpandedSize(const SourceFile &mainFile) {
  return !options.followsImports || addExpandedSize(mainFile, {}, 0);
}

bool SourceLoader::addExpandedSize(const SourceFile &file, SourceLoc importLoc, unsigned depth) {
  // A file whose traversal is in progress has size 0; the parser reports that import cycle.
  auto [cached, isNew] = expandedSizes.try_emplace(&file, 0);
  size_t sizeBefore = totalSize;
  totalSize += isNew ? file.getText().size() : cached->second;
  if (totalSize > maxSourceBytes) {
    reportSourceTooLarge({importLoc, importLoc}, diagnostics);
    return false;
  }
  if (!isNew)
    return true;
  if (depth <= maxImportDepth && file.getText().contains("import")) {
    SourceLoc start = sources.enterFile(file, importLoc);
    Lexer lexer(file.getText(), options.dialect);
    TokenKind previousKind = TokenKind::EndOfFile;
    for (Token token = lexer.lexToken(); token.kind != TokenKind::EndOfFile;
         token = lexer.lexToken()) {
      if (std::exchange(previousKind, token.kind) != TokenKind::Import ||
          token.kind != TokenKind::String)
        continue;
      const ResolvedImport &resolved =
          resolveImport(file, decodeString(token.getText(file.getText()), options.dialect));
      if (resolved.file && !addExpandedSize(*resolved.file, start + token.begin, depth + 1))
        return false;
    }
  }
  expandedSizes[&file] = totalSize - sizeBefore;
  return true;
}

} // namespace dtiger

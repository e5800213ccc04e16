// Every read returns a copy. An analysis outlives the buffer that it was made from, and accessing a
// memory-mapped file that another process has truncated would raise SIGBUS.
#include "BufferFileSystem.h"

#include "dtiger/ide/Analysis.h"

#include "llvm/Support/MemoryBuffer.h"

namespace dtiger::ide {
namespace {

/// A file whose contents are in memory. `getBuffer` may be called once.
class LoadedFile final : public llvm::vfs::File {
public:
  LoadedFile(llvm::vfs::Status fileStatus, std::unique_ptr<llvm::MemoryBuffer> contents)
      : fileStatus(std::move(fileStatus)), contents(std::move(contents)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return fileStatus; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &, int64_t, bool,
                                                               bool) override {
    return std::move(contents);
  }
  std::error_code close() override { return {}; }

private:
  llvm::vfs::Status fileStatus;
  std::unique_ptr<llvm::MemoryBuffer> contents;
};

} // namespace

void BufferFileSystem::setBuffer(const std::string &path, std::string text) {
  buffersByPath[path] = {getCanonicalPath(path, getUnderlyingFS()), std::move(text),
                         llvm::vfs::getNextVirtualUniqueID()};
}

const BufferFileSystem::Buffer *BufferFileSystem::findBuffer(const llvm::Twine &path) const {
  const std::string pathText = path.str();
  if (auto entry = buffersByPath.find(pathText); entry != buffersByPath.end())
    return &entry->second;
  const std::string canonicalPath = getCanonicalPath(pathText, getUnderlyingFS());
  for (const auto &[bufferPath, buffer] : buffersByPath)
    if (buffer.canonicalPath == canonicalPath)
      return &buffer;
  return nullptr;
}

llvm::ErrorOr<llvm::vfs::Status> BufferFileSystem::status(const llvm::Twine &path) {
  const Buffer *buffer = findBuffer(path);
  if (!buffer)
    return ProxyFileSystem::status(path);
  return llvm::vfs::Status(path, buffer->id, {}, /*User=*/0, /*Group=*/0, buffer->text.size(),
                           llvm::sys::fs::file_type::regular_file, llvm::sys::fs::all_read);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
BufferFileSystem::openFileForRead(const llvm::Twine &path) {
  const llvm::ErrorOr<llvm::vfs::Status> fileStatus = status(path);
  if (!fileStatus)
    return fileStatus.getError();
  if (const Buffer *buffer = findBuffer(path))
    return std::make_unique<LoadedFile>(*fileStatus,
                                        llvm::MemoryBuffer::getMemBufferCopy(buffer->text));
  auto contents = getUnderlyingFS().getBufferForFile(path, /*FileSize=*/-1,
                                                     /*RequiresNullTerminator=*/true,
                                                     /*IsVolatile=*/true);
  if (!contents)
    return contents.getError();
  return std::make_unique<LoadedFile>(*fileStatus, std::move(*contents));
}

std::error_code BufferFileSystem::getRealPath(const llvm::Twine &path,
                                              llvm::SmallVectorImpl<char> &output) {
  const Buffer *buffer = findBuffer(path);
  if (!buffer)
    return ProxyFileSystem::getRealPath(path, output);
  output.assign(buffer->canonicalPath.begin(), buffer->canonicalPath.end());
  return {};
}

} // namespace dtiger::ide

// A file system in which unsaved buffers hide the files on disk, by whichever path they are read.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <string>

namespace dtiger::ide {

class BufferFileSystem final : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  void setBuffer(const std::string &path, std::string text);
  void removeBuffer(const std::string &path) { buffersByPath.erase(path); }
  /// `path` must be spelled as in the call of `setBuffer`.
  llvm::StringRef getBufferText(const std::string &path) const {
    return buffersByPath.at(path).text;
  }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;
  std::error_code getRealPath(const llvm::Twine &path,
                              llvm::SmallVectorImpl<char> &output) override;

private:
  struct Buffer {
    std::string canonicalPath;
    std::string text;
    llvm::sys::fs::UniqueID id; ///< Differs for each version of `text`.
  };

  const Buffer *findBuffer(const llvm::Twine &path) const;

  std::map<std::string, Buffer> buffersByPath;
};

} // namespace dtiger::ide

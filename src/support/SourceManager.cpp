// Builds line tables and decodes source locations.
#include "dtiger/support/SourceManager.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace dtiger {

SourceFile::SourceFile(std::string path, std::unique_ptr<llvm::MemoryBuffer> buffer)
    : path(std::move(path)), buffer(std::move(buffer)), text(this->buffer->getBuffer()) {
  text.consume_front("\xEF\xBB\xBF");
}

const std::vector<uint32_t> &SourceFile::getLineStarts() const {
  std::call_once(lineStartsFlag, [&] {
    lineStarts.push_back(0);
    const char *bytes = text.begin();
    for (uint32_t i = 0; i < text.size(); ++i)
      if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n'))
        lineStarts.push_back(i + 1);
  });
  return lineStarts;
}

unsigned SourceFile::getLineNumber(uint32_t offset) const {
  const std::vector<uint32_t> &lineTable = getLineStarts();
  return llvm::upper_bound(lineTable, offset) - lineTable.begin();
}

llvm::StringRef SourceFile::getLineText(unsigned line) const {
  size_t end = line < getLineStarts().size() ? getLineStart(line + 1) : text.size();
  return text.slice(getLineStart(line), end).rtrim("\r\n");
}

const SourceFile &SourceManager::addFile(std::string path,
                                         std::unique_ptr<llvm::MemoryBuffer> buffer) {
  return sourceFiles.emplace_back(std::move(path), std::move(buffer));
}

SourceLoc SourceManager::enterFile(const SourceFile &file, SourceLoc importLoc) {
  instances.push_back({&file, nextStart, importLoc});
  nextStart = nextStart + (file.getText().size() + 1); // The end of the file has a location too.
  return instances.back().start;
}

const SourceManager::FileInstance &SourceManager::getInstance(SourceLoc loc) const {
  return *std::prev(std::ranges::upper_bound(instances, loc, {}, &FileInstance::start));
}

Position SourceManager::getPosition(SourceLoc loc) const {
  const FileInstance &instance = getInstance(loc);
  uint32_t offset = loc.offset - instance.start.offset;
  unsigned line = instance.file->getLineNumber(offset);
  return {instance.file, line, offset - instance.file->getLineStart(line) + 1};
}

llvm::StringRef SourceManager::getText(SourceRange range) const {
  const FileInstance &instance = getInstance(range.begin);
  return instance.file->getText().slice(range.begin.offset - instance.start.offset,
                                        range.end.offset - instance.start.offset);
}

bool SourceManager::isBefore(SourceLoc first, SourceLoc second) const {
  // The offset in each file of the import chain of `loc`, starting with the main file.
  auto getImportChainOffsets = [this](SourceLoc loc) {
    llvm::SmallVector<uint32_t> offsets;
    while (loc.isValid()) {
      const FileInstance &instance = getInstance(loc);
      offsets.push_back(loc.offset - instance.start.offset);
      loc = instance.importLoc;
    }
    std::ranges::reverse(offsets);
    return offsets;
  };
  return getImportChainOffsets(first) < getImportChainOffsets(second);
}

std::string SourceManager::getDebugPath(llvm::StringRef path) const {
  llvm::SmallString<128> mappedPath(path);
  for (const llvm::StringRef mapping : llvm::reverse(debugPrefixMap))
    if (const auto [oldPrefix, newPrefix] = mapping.split('=');
        llvm::sys::path::replace_path_prefix(mappedPath, oldPrefix, newPrefix))
      break;
  return mappedPath.str().str();
}

} // namespace dtiger

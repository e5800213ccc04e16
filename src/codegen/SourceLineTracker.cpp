// Optimisation preserves debug locations, so they identify the source line of each instruction.
#include "dtiger/codegen/SourceLineTracker.h"

#include "dtiger/support/Printable.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <algorithm>

using namespace llvm;

namespace dtiger {

SourceLineTracker::SourceLineTracker(const SourceManager &sources) {
  // -fdebug-prefix-map can map two files to one path. The lines of both are then omitted.
  for (const SourceFile &file : sources.getFiles()) {
    auto [entry, isInserted] =
        filesByDebugPath.try_emplace(sources.getDebugPath(file.getPath()), &file);
    if (!isInserted)
      entry->second = nullptr;
  }
}

std::optional<std::string> SourceLineTracker::advanceToLocation(const DILocation *location) {
  // Line 0 marks code that LLVM has merged from several lines.
  if (!location || location->getLine() == 0)
    return std::nullopt;
  const std::pair currentLine(filesByDebugPath.at(location->getFilename()), location->getLine());
  const auto [file, lineNumber] = currentLine;
  if (std::exchange(previousLine, currentLine) == currentLine || !file)
    return std::nullopt;

  constexpr size_t maxLineLength = 200;
  const StringRef fullText = file->getLineText(lineNumber);
  std::string truncatedText = fullText.take_front(maxLineLength).trim().str();
  std::ranges::replace(truncatedText, '\t', ' ');
  return escapeUnprintable(formatv("{0}:{1}: {2}{3}", sys::path::filename(file->getPath()),
                                   lineNumber, truncatedText,
                                   fullText.size() > maxLineLength ? "..." : "")
                               .str());
}

} // namespace dtiger

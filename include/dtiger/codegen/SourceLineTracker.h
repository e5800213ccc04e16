// Finds the source lines to interleave with instructions, in IR or in assembly.
#pragma once

#include "dtiger/support/SourceManager.h"

#include "llvm/ADT/StringMap.h"

#include <optional>
#include <string>
#include <utility>

namespace llvm {
class DILocation;
} // namespace llvm

namespace dtiger {

class SourceLineTracker {
public:
  explicit SourceLineTracker(const SourceManager &sources);

  /// Returns `p.tig:12: text`, escaped and truncated, if the line of `location` differs from that
  /// of the previous call.
  std::optional<std::string> advanceToLocation(const llvm::DILocation *location);
  /// Makes `advanceToLocation` return the next line even if it equals the previous one.
  void resetLocation() { previousLine = {}; }

private:
  llvm::StringMap<const SourceFile *> filesByDebugPath;
  std::pair<const SourceFile *, unsigned> previousLine;
};

} // namespace dtiger

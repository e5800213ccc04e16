// Atomic replacement of an existing file, for `-i`.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <system_error>

namespace dtiger::format {

/// Replaces the contents of the regular file at `path`, or of the target of the symbolic link at
/// `path`, and keeps its permissions. After an error the file is unchanged.
std::error_code replaceFile(llvm::StringRef path, llvm::StringRef contents);

} // namespace dtiger::format

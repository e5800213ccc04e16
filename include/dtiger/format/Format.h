// The formatter. It changes only the whitespace between tokens and the indentation of comments,
// reads no imported file, and checks neither names nor types. Like the parser, it requires a stack
// of `compilerStackBytes` for the deepest expressions.
#pragma once

#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/Dialect.h"

#include <optional>
#include <string>

namespace dtiger {

/// Returns `source`, a program or an imported file, in the standard style and with the same byte
/// order mark and line terminator. Returns `std::nullopt` if `source` cannot be parsed.
std::optional<std::string> formatSource(llvm::StringRef source, Dialect dialect);

/// Like `formatSource`, for a `file` that the parser has already accepted.
std::string formatParsedFile(const SourceFile &file, Dialect dialect);

/// Like `formatSource`, but reports the errors. `file` must be the first file in `sources`.
std::optional<std::string> formatFile(const SourceFile &file, Dialect dialect,
                                      SourceManager &sources, Diagnostics &diagnostics);

} // namespace dtiger

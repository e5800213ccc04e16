// Escapes unprintable characters for terminal output, since source text and paths may contain any
// bytes.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace dtiger {

/// The printed form of one character.
struct Glyph {
  std::string text;   ///< The character, or `<U+001B>` if unprintable, or `<E9>` if not UTF-8.
  unsigned width;     ///< In terminal columns.
  unsigned byteCount; ///< The number of input bytes that encode the character.
};

Glyph getFirstGlyph(llvm::StringRef text);
std::string escapeUnprintable(llvm::StringRef text);

} // namespace dtiger

// A source file and its start location, which map its tokens to text and source ranges.
#pragma once

#include "dtiger/parse/Token.h"
#include "dtiger/support/SourceManager.h"

namespace dtiger {

struct FileView {
  llvm::StringRef getText() const { return file->getText(); }
  llvm::StringRef getText(Token token) const { return token.getText(getText()); }
  SourceRange getRange(uint32_t begin, uint32_t end) const { return {start + begin, start + end}; }
  SourceRange getRange(Token token) const { return getRange(token.begin, token.end); }

  const SourceFile *file;
  SourceLoc start;
};

} // namespace dtiger

// The source files as the page shows them, and the diagnostics that refer to them.
#pragma once

#include "dtiger/support/Diagnostics.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/JSON.h"

namespace dtiger::explorer {

class SourceText {
public:
  explicit SourceText(const SourceManager &sources);

  void writeFiles(llvm::json::OStream &json) const;
  void writeDiagnostics(llvm::ArrayRef<Diagnostic> diagnostics, llvm::json::OStream &json) const;
  /// Writes `range` as the attribute `key`, in offsets of the shown text; null if it is invalid.
  void writeRange(llvm::StringRef key, SourceRange range, llvm::json::OStream &json) const;

private:
  /// The text has LF line terminators, and escapes such as `<E9>` for what is not printable.
  struct ShownFile {
    unsigned index;
    std::string text;
    /// For each byte offset of the file, the offset in `text` in UTF-16 code units.
    std::vector<uint32_t> offsets;
  };
  static ShownFile convertFile(llvm::StringRef bytes, unsigned index);

  const SourceManager &sources;
  llvm::DenseMap<const SourceFile *, ShownFile> files;
};

} // namespace dtiger::explorer

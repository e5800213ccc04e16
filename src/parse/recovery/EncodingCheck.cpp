// Detects the encoding from a byte order mark, and from the proportion of NULs and control bytes at
// the start of the file.
#include "recovery/EncodingCheck.h"

#include "Literals.h"

#include "dtiger/parse/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dtiger {

bool diagnoseInvalidEncoding(FileView view, Dialect dialect, Diagnostics &diagnostics) {
  llvm::StringRef prefix = view.getText().take_front(1024);
  auto isControlCharacter = [](char c) { return llvm::isASCII(c) && c < ' ' && !isWhitespace(c); };
  size_t controlCount = llvm::count_if(prefix, isControlCharacter);
  size_t nulCount = prefix.count('\0');
  bool isWideEncoding =
      prefix.starts_with("\xFF\xFE") || prefix.starts_with("\xFE\xFF") ||
      (nulCount == controlCount && nulCount < prefix.size() &&
       prefix.take_front(2).contains('\0') && nulCount > 1 && 5 * nulCount > 2 * prefix.size());
  bool isBinary = controlCount >= (nulCount != 0 ? 4U : 32U) && 25 * controlCount > prefix.size();
  // Comments and strings may contain any bytes, so a lexical error must confirm the heuristic.
  if ((!isWideEncoding && !isBinary) || !hasLexicalError(view.getText(), dialect))
    return false;
  SourceLoc importLocation = diagnostics.getSourceManager().getImportLoc(view.start);
  diagnostics.report(isWideEncoding ? DiagID::WideEncoding : DiagID::BinaryFile,
                     {importLocation, importLocation}, view.file->getPath());
  return true;
}

} // namespace dtiger

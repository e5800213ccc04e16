// The explorer's HTML, styles and script, which bundle-page.ts builds from the directory `page`.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace dtiger::explorer {

/// Returns `json` in the form in which the page contains it.
std::string encodeJson(llvm::StringRef json);

/// Writes the page with `document`, the JSON that page/document.ts describes, and its `sections`.
/// All are results of `encodeJson`.
void writePage(llvm::StringRef document, llvm::ArrayRef<std::string> sections,
               llvm::raw_ostream &out);

} // namespace dtiger::explorer

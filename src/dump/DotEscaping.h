// Escapes text for the labels of Graphviz's DOT language.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace dtiger {

/// Returns a quoted DOT string that renders `text` verbatim, each line centred, in any shape except
/// `record`. LLVM's DOT::EscapeString leaves `\l` and `&lt;` for Graphviz to interpret.
std::string quoteDotString(llvm::StringRef text);

/// Escapes the single line `text` so that it renders verbatim in an HTML-like label.
std::string escapeDotHTML(llvm::StringRef text);

} // namespace dtiger

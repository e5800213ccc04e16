// Escapes what Graphviz interprets as markup in a label: quotes, backslashes and entities.
#include "DotEscaping.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dtiger {

std::string quoteDotString(llvm::StringRef text) {
  std::string quoted = "\"";
  for (char c : text) {
    switch (c) {
    case '"': quoted += "\\\""; break;
    case '\\': quoted += "\\\\"; break;
    case '\n': quoted += "\\n"; break;
    case '&': quoted += "&amp;"; break;
    default: quoted += c;
    }
  }
  return quoted + '"';
}

std::string escapeDotHTML(llvm::StringRef text) {
  std::string html;
  llvm::raw_string_ostream out(html);
  // Graphviz interprets backslash escapes in HTML-like labels too.
  for (llvm::ListSeparator backslash("\\\\");
       const llvm::StringRef segment : llvm::split(text, '\\'))
    llvm::printHTMLEscaped(segment, out << backslash);
  return html;
}

} // namespace dtiger

// The concrete syntax tree of one file. Unlike the AST, it contains every token and comment.
//
// There is a node for the file, and for each declaration, class member and expression of more than
// one token. The symbols of other grammar rules, such as lists and lvalues, are children of the
// enclosing node: `a.b(x + 1, y)` has the children `a` `.` `b` `(` `x + 1` `,` `y` `)`.
#pragma once

#include "dtiger/parse/Token.h"
#include "dtiger/support/Dialect.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace dtiger {

/// A token or a node.
struct SyntaxElement {
  static constexpr uint32_t noNode = UINT32_MAX;

  bool isToken() const { return nodeIndex == noNode; }

  uint32_t firstToken; ///< An index into `SyntaxTree::tokens`.
  uint32_t lastToken;  ///< Inclusive.
  uint32_t nodeIndex = noNode;
};

class SyntaxTree {
public:
  /// `text` must be NUL-terminated, and `parseProgram` must accept it.
  SyntaxTree(llvm::StringRef text, Dialect dialect);

  /// Nodes are numbered in post-order, so the last is the file. Its last child is `EndOfFile`.
  uint32_t getNodeCount() const { return childOffsets.size() - 1; }
  llvm::ArrayRef<SyntaxElement> getChildren(uint32_t nodeIndex) const {
    return {children.data() + childOffsets[nodeIndex],
            children.data() + childOffsets[nodeIndex + 1]};
  }

  llvm::StringRef text;
  std::vector<Token> tokens;
  std::vector<llvm::StringRef> comments; ///< Substrings of `text`, in source order.

private:
  SyntaxElement addNode(llvm::ArrayRef<SyntaxElement> nodeChildren);

  std::vector<SyntaxElement> children;
  std::vector<uint32_t> childOffsets{0};
};

} // namespace dtiger

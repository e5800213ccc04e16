// Numbers the AST nodes and the functions. Every view of the page refers to them by these indices,
// which is how the views are linked.
#pragma once

#include "ASTOutline.h"
#include "SourceText.h"

#include "dtiger/ast/Program.h"

#include "llvm/ADT/StringMap.h"

namespace llvm {
class DILocation;
class Function;
class Module;
} // namespace llvm

namespace dtiger::explorer {

class ProgramIndex {
public:
  /// `selectedFunctions` are those whose code the page shows.
  ProgramIndex(const Program &program, llvm::ArrayRef<const FunctionDecl *> selectedFunctions);

  size_t getNodeCount() const { return nodes.size(); }
  /// `node` is an Expr or a Decl. Returns -1 if it is null or not in the source.
  int findNode(const void *node) const { return nodeIndices.lookup_or(node, -1); }
  /// Every function with a body, in source order.
  llvm::ArrayRef<const FunctionDecl *> getFunctions() const { return functions; }
  /// Returns the index of the selected function that `function` implements, or is a part of.
  std::optional<unsigned> findFunction(const llvm::Function &function) const;
  /// Returns the definitions in `module` of each of `getFunctions`; none if it is not selected.
  std::vector<llvm::SmallVector<llvm::Function *, 1>> groupFunctions(llvm::Module &module) const;

  /// Writes the attributes "nodes" and "functions".
  void writeProgram(const SourceText &sourceText, llvm::json::OStream &json) const;
  /// Writes the `Origin` of an instruction that has `location`.
  void writeOrigin(const llvm::DILocation *location, llvm::json::OStream &json) const;

private:
  void writeNode(const OutlineNode &node, const SourceText &sourceText,
                 llvm::json::OStream &json) const;

  const std::vector<OutlineNode> nodes;
  std::vector<const FunctionDecl *> functions;
  std::vector<bool> isSelected;
  llvm::DenseMap<const void *, int> nodeIndices;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, int> nodesByRange;
  llvm::StringMap<unsigned> functionsBySymbol;
};

} // namespace dtiger::explorer

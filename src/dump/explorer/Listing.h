// The IR or the assembly of one function, as lines that are linked to AST nodes.
#pragma once

#include "ProgramIndex.h"

#include "dtiger/codegen/Target.h"

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace dtiger::explorer {

struct Listing {
  /// Appends the IR of `function`, after it has named all its values, so that the removal of one
  /// instruction does not renumber the others.
  void appendIR(llvm::Function &function);
  void appendLine(const llvm::Twine &text, const llvm::DILocation *location = nullptr);
  /// Writes the attributes "lines" and "origins".
  void writeLines(const ProgramIndex &index, llvm::json::OStream &json) const;

  std::vector<std::string> lines;
  std::vector<const llvm::DILocation *> locations;
  /// The half-open range of the lines of each block that `appendIR` has added.
  llvm::DenseMap<const llvm::BasicBlock *, std::pair<unsigned, unsigned>> blockLines;
};

/// Generates code for `module`, and returns the assembly of each of `index.getFunctions()`.
std::vector<Listing> listAssembly(llvm::Module &module, Target &target, const ProgramIndex &index);

} // namespace dtiger::explorer

// The text of each IR instruction, for the dumps that arrange instructions themselves.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace dtiger {

/// Prints a whole module or function once and records each instruction's byte range, because
/// printing a single instruction takes time linear in the number of globals.
class InstructionListing final : private llvm::AssemblyAnnotationWriter {
public:
  explicit InstructionListing(const llvm::Module &module);
  explicit InstructionListing(const llvm::Function &function);

  /// Returns the text of `instruction` without its trailing alignment, attributes and metadata.
  llvm::StringRef getText(const llvm::Instruction &instruction) const;
  /// Returns the first `define` line, up to the end of its parameters.
  llvm::StringRef getSignature() const;

private:
  void emitInstructionAnnot(const llvm::Instruction *instruction,
                            llvm::formatted_raw_ostream &out) override;
  void printInfoComment(const llvm::Value &value, llvm::formatted_raw_ostream &out) override;

  std::string text;
  llvm::DenseMap<const llvm::Value *, std::pair<size_t, size_t>> byteRanges;
};

} // namespace dtiger

// -fverbose-asm for IR: puts each source line in a comment above its instructions.
#pragma once

#include "dtiger/support/SourceManager.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace dtiger {

class IRCommentWriter final : public llvm::AssemblyAnnotationWriter {
public:
  /// Reads the debug locations of `module`, which may then be stripped.
  IRCommentWriter(const llvm::Module &module, const SourceManager &sources);

  void emitInstructionAnnot(const llvm::Instruction *instruction,
                            llvm::formatted_raw_ostream &out) override;

private:
  llvm::DenseMap<const llvm::Instruction *, std::string> comments;
};

} // namespace dtiger

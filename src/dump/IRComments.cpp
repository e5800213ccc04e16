// As in assembly, a comment starts each basic block and marks each change of source line.
#include "dtiger/dump/IRComments.h"

#include "dtiger/codegen/SourceLineTracker.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;

namespace dtiger {

IRCommentWriter::IRCommentWriter(const Module &module, const SourceManager &sources) {
  SourceLineTracker lines(sources);
  for (const Function &function : module) {
    for (const BasicBlock &block : function) {
      lines.resetLocation();
      for (const Instruction &instruction : block)
        if (std::optional<std::string> line = lines.advanceToLocation(instruction.getDebugLoc()))
          comments[&instruction] = std::move(*line);
    }
  }
}

void IRCommentWriter::emitInstructionAnnot(const Instruction *instruction,
                                           formatted_raw_ostream &out) {
  if (const auto comment = comments.find(instruction); comment != comments.end())
    out << "  ; " << comment->second << '\n';
}

} // namespace dtiger

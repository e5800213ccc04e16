// Removes the source position from the arguments of a failed check if the backtrace table has it.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace dtiger {

/// No transformation of IR may follow, because the positions keep the calls from being merged.
void removeFailurePositions(llvm::Function &function);

} // namespace dtiger

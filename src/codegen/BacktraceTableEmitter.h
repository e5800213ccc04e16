// Emits the table of runtime/abi/BacktraceTable.h with the machine code of a module.
#pragma once

namespace llvm {
class AsmPrinter;
class Function;
} // namespace llvm

namespace dtiger {

/// Forbids the transformations of `function` in the code generator that would falsify a backtrace.
void prepareForBacktraces(llvm::Function &function);

/// Every function that `printer` emits must have a subprogram.
void addBacktraceTableEmitter(llvm::AsmPrinter &printer);

} // namespace dtiger

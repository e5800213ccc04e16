// The source line comments of -fverbose-asm.
#pragma once

namespace llvm {
class AsmPrinter;
} // namespace llvm

namespace dtiger {

class SourceManager;

/// Makes `printer` emit each line of `sources` as a comment above the instructions of that line.
void addSourceLineAnnotator(llvm::AsmPrinter &printer, const SourceManager &sources);

} // namespace dtiger

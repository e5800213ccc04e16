// An `AsmPrinterHandler` is called before each machine instruction is printed. This one emits a
// comment whenever the source line or the basic block changes.
#include "SourceLineAnnotator.h"

#include "dtiger/codegen/SourceLineTracker.h"

#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/MC/MCStreamer.h"

using namespace llvm;

namespace dtiger {
namespace {

class SourceLineAnnotator final : public AsmPrinterHandler {
public:
  SourceLineAnnotator(AsmPrinter &printer, const SourceManager &sources)
      : printer(printer), lineTracker(sources) {}

  void beginFunction(const MachineFunction * /*function*/) override { lineTracker.resetLocation(); }
  void endFunction(const MachineFunction * /*function*/) override {}
  void endModule() override {}

  void beginInstruction(const MachineInstr *instruction) override {
    if (instruction->isMetaInstruction())
      return;
    if (std::exchange(currentBlock, instruction->getParent()) != instruction->getParent())
      lineTracker.resetLocation();
    if (const std::optional<std::string> line =
            lineTracker.advanceToLocation(instruction->getDebugLoc()))
      printer.OutStreamer->emitRawComment(" " + *line);
  }

private:
  AsmPrinter &printer;
  SourceLineTracker lineTracker;
  const MachineBasicBlock *currentBlock = nullptr;
};

} // namespace

void addSourceLineAnnotator(AsmPrinter &printer, const SourceManager &sources) {
  printer.addAsmPrinterHandler(std::make_unique<SourceLineAnnotator>(printer, sources));
}

} // namespace dtiger

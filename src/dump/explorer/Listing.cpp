// The assembly printer writes only text, so a handler emits a marker comment before each function
// and each instruction. The text is then split at the markers.
#include "Listing.h"

#include "InstructionListing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace dtiger::explorer {
namespace {

constexpr StringLiteral markerText = "@marker";

/// Describes the lines that follow a marker comment. `function` is null between functions.
struct Marker {
  const Function *function;
  const DILocation *location;
};

class MarkerEmitter final : public AsmPrinterHandler {
public:
  MarkerEmitter(AsmPrinter &printer, std::vector<Marker> &markers)
      : printer(printer), markers(markers) {}

  void beginFunction(const MachineFunction *function) override {
    emitMarker({&function->getFunction(), nullptr});
  }
  void beginInstruction(const MachineInstr *instruction) override {
    emitMarker({&instruction->getMF()->getFunction(), instruction->getDebugLoc()});
  }
  void endFunction(const MachineFunction * /*function*/) override { emitMarker({}); }
  void endModule() override {}

private:
  void emitMarker(Marker marker) {
    markers.push_back(marker);
    printer.OutStreamer->emitRawComment(markerText, /*TabPrefix=*/false);
  }

  AsmPrinter &printer;
  std::vector<Marker> &markers;
};

/// Appends `line` in narrower columns, unless it is a directive, a comment or an internal label.
void appendAssemblyLine(StringRef line, StringRef commentPrefix, const DILocation *location,
                        Listing &listing) {
  const bool isLabel = !line.empty() && !isSpace(line.front());
  if (isLabel && line.consume_front(commentPrefix) && !line.consume_front(" %"))
    return;
  const auto [code, comment] = line.split((commentPrefix + " ").str());
  const auto [mnemonic, operands] = getToken(code);
  const bool isShown = isLabel ? mnemonic.contains_insensitive("bb") || mnemonic.contains("pcrel")
                               : !mnemonic.empty() && !mnemonic.starts_with('.');
  if (!isShown)
    return;
  constexpr size_t mnemonicWidth = 8;
  std::string text = isLabel ? mnemonic.str() : "  " + mnemonic.str();
  if (!operands.trim().empty())
    text += std::string(mnemonicWidth - std::min(mnemonic.size(), mnemonicWidth - 1), ' ') +
            operands.trim().str();
  if (!comment.empty())
    text += ("  " + commentPrefix + " " + comment.trim()).str();
  listing.appendLine(text, isLabel ? nullptr : location);
}

} // namespace

void Listing::appendLine(const Twine &text, const DILocation *location) {
  lines.push_back(text.str());
  locations.push_back(location);
}

void Listing::appendIR(Function &function) {
  for (BasicBlock &block : function) {
    if (!block.hasName())
      block.setName("block");
    for (Instruction &instruction : block)
      if (!instruction.hasName() && !instruction.getType()->isVoidTy())
        instruction.setName("t");
  }
  const InstructionListing listing(function);
  appendLine(listing.getSignature() + " {");
  for (const BasicBlock &block : function) {
    const unsigned begin = lines.size();
    appendLine(block.getName() + ":");
    for (const Instruction &instruction : block)
      for (const StringRef line : split(listing.getText(instruction), '\n'))
        appendLine("  " + line, instruction.getDebugLoc());
    blockLines[&block] = {begin, lines.size()};
  }
  appendLine("}");
}

void Listing::writeLines(const ProgramIndex &index, json::OStream &json) const {
  json.attributeArray("lines", [&] {
    for (const StringRef line : lines)
      json.value(line);
  });
  json.attributeArray("origins", [&] {
    for (const DILocation *location : locations)
      index.writeOrigin(location, json);
  });
}

std::vector<Listing> listAssembly(Module &module, Target &target, const ProgramIndex &index) {
  std::vector<Marker> markers;
  target.onCreatePrinter = [&](AsmPrinter &printer) {
    printer.addAsmPrinterHandler(std::make_unique<MarkerEmitter>(printer, markers));
  };
  const CodeBuffer code = target.emitCode(module, CodeFormat::Assembly);
  target.onCreatePrinter = nullptr;

  const StringRef commentPrefix = target.machine->getMCAsmInfo()->getCommentString();
  const std::string markerLine = (commentPrefix + markerText).str();
  std::vector<Listing> listings(index.getFunctions().size());
  Listing *listing = nullptr;
  Marker current{};
  size_t markerCount = 0;
  for (const StringRef line : split({code.data(), code.size()}, '\n')) {
    if (line.starts_with(markerLine)) {
      const Function *previousFunction = std::exchange(current, markers[markerCount++]).function;
      if (current.function == previousFunction)
        continue;
      const auto functionIndex =
          current.function ? index.findFunction(*current.function) : std::nullopt;
      listing = functionIndex ? &listings[*functionIndex] : nullptr;
      if (listing)
        listing->appendLine(current.function->getName() + ":");
    } else if (listing) {
      appendAssemblyLine(line, commentPrefix, current.location, *listing);
    }
  }
  return listings;
}

} // namespace dtiger::explorer

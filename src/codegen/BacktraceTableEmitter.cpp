// An `AsmPrinterHandler` that emits a label after each call, records the debug location of the call
// and the frame layout of its function, and emits the table at the end of the module. All its
// functions are in one section, so the assembler resolves every address as an offset from the
// first.
#include "BacktraceTableEmitter.h"

#include "dtiger/ir/Metadata.h"
#include "dtiger/ir/Partitions.h"
#include "dtiger/ir/RuntimeInfo.h"
#include "dtiger/ir/SymbolNames.h"
#include "dtiger/ir/TargetABI.h"
#include "runtime/abi/BacktraceTable.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCStreamer.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

using namespace llvm;

namespace dtiger {
namespace {

using Table = runtime::BacktraceTable;

constexpr unsigned fieldSize = sizeof(uint32_t);

/// Returns the size of the stack arguments of `function` if it pops them, as `tailcc` does. Only
/// the difference between two such sizes matters, so x86-64's constant padding is omitted.
uint32_t getPoppedSize(const Function &function) {
  if (function.getCallingConv() != CallingConv::Tail)
    return 0;
  const TargetABI &abi = getTargetABI(*function.getParent());
  const size_t registerCount = abi.argumentRegisterCount;
  const size_t size =
      abi.pointerSize * (std::max(function.arg_size(), registerCount) - registerCount);
  return abi.architecture == Architecture::X86_64 ? alignDown(size, 16) : alignTo(size, 16);
}

uint32_t getPoppedSize(const MachineInstr &call) {
  const MachineOperand &target = call.getOperand(0);
  const auto *callee = target.isGlobal() ? dyn_cast<Function>(target.getGlobal()) : nullptr;
  return callee ? getPoppedSize(*callee) : 0;
}

bool hasConstantFrameSize(const MachineFunction &function) {
  const MachineFrameInfo &frame = function.getFrameInfo();
  // An object on another stack is a scalable vector.
  for (int index = 0; index < frame.getObjectIndexEnd(); ++index)
    if (frame.getStackID(index) != TargetStackID::Default)
      return false;
  return !frame.hasVarSizedObjects() &&
         !function.getSubtarget().getRegisterInfo()->hasStackRealignment(function);
}

Table::Function describeFunction(const MachineFunction &function) {
  const MachineFrameInfo &frame = function.getFrameInfo();
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  // The size of the return address if a call pushes it, else 0.
  const uint32_t pushedSize = -subtarget.getFrameLowering()->getOffsetOfLocalArea();
  uint32_t returnAddressOffset = pushedSize;
  for (const CalleeSavedInfo &saved : frame.getCalleeSavedInfo())
    if (saved.getReg() == subtarget.getRegisterInfo()->getRARegister())
      returnAddressOffset = -frame.getObjectOffset(saved.getFrameIdx());

  const Function &source = function.getFunction();
  return {hasConstantFrameSize(function) ? static_cast<uint32_t>(frame.getStackSize()) + pushedSize
                                         : Table::none,
          returnAddressOffset, getPoppedSize(source),
          isEntryPoint(source) ? Table::FunctionKind::EntryPoint
          : isOutlined(source) ? Table::FunctionKind::Outlined
                               : Table::FunctionKind::Regular};
}

/// Returns `location`, or if that is in a function that only dispatches a call, the location into
/// which that function was inlined, or null.
const DILocation *skipDispatchers(const DILocation *location) {
  while (location && location->getScope()->getSubprogram()->isArtificial())
    location = location->getInlinedAt();
  return location;
}

class BacktraceTableEmitter final : public AsmPrinterHandler {
public:
  explicit BacktraceTableEmitter(AsmPrinter &printer)
      : printer(printer), streamer(*printer.OutStreamer) {}

  void beginFunction(const MachineFunction *function) override {
    functionLabels.push_back(printer.CurrentFnSym);
    functions.push_back(describeFunction(*function));
  }
  void endFunction(const MachineFunction * /*function*/) override {}

  void beginInstruction(const MachineInstr *instruction) override {
    // A tail call has no return address.
    currentCall = instruction->isCall() && !instruction->isReturn() ? instruction : nullptr;
  }

  // On MIPS a call is bundled with its delay slot, so the label follows both.
  void endInstruction() override {
    if (!currentCall)
      return;
    returnLabels.push_back(emitLabel());
    const DILocation *location = skipDispatchers(currentCall->getDebugLoc());
    const DISubprogram &subprogram = *currentCall->getMF()->getFunction().getSubprogram();
    callSites.push_back({location
                             ? getLocation(*location)
                             : Table::Location{getPositionIndex(subprogram, 0, 0), Table::none},
                         getPoppedSize(*currentCall)});
  }

  void endModule() override {
    MCContext &context = printer.OutContext;
    streamer.switchSection(context.getObjectFileInfo()->getTextSection());
    const MCSymbol *codeStart = functionLabels.front();
    const MCSymbol *codeEnd = emitLabel();

    streamer.switchSection(
        context.getELFSection(".tiger_backtrace", ELF::SHT_PROGBITS, ELF::SHF_ALLOC));
    streamer.emitValueToAlignment(Align(fieldSize));
    const PartitionID partition = getPartitionID(*printer.MMI->getModule());
    MCSymbol *table = getTableSymbol(partition.index);
    streamer.emitLabel(table);
    printer.emitLabelDifference(
        partition.index + 1 < partition.count ? getTableSymbol(partition.index + 1) : table, table,
        fieldSize);
    printer.emitLabelDifference(codeStart, table, fieldSize);
    printer.emitLabelDifference(codeEnd, codeStart, fieldSize);
    for (const size_t count :
         {functions.size(), callSites.size(), inlinedCalls.size(), positions.size(), scopes.size()})
      streamer.emitInt32(count);
    for (const MCSymbol *label : concat<MCSymbol *const>(functionLabels, returnLabels))
      printer.emitLabelDifference(label, codeStart, fieldSize);
    emitArray(functions);
    emitArray(callSites);
    emitArray(inlinedCalls);
    emitArray(positions);
    emitArray(scopes);
    streamer.emitBytes(strings);
  }

private:
  MCSymbol *getTableSymbol(unsigned partitionIndex) {
    MCSymbol *symbol = printer.OutContext.getOrCreateSymbol(
        backtraceTableSymbol + (partitionIndex > 0 ? "." + std::to_string(partitionIndex) : ""));
    streamer.emitSymbolAttribute(symbol, MCSA_Global);
    if (partitionIndex > 0)
      streamer.emitSymbolAttribute(symbol, MCSA_Hidden);
    return symbol;
  }

  MCSymbol *emitLabel() {
    MCSymbol *label = printer.OutContext.createTempSymbol();
    streamer.emitLabel(label);
    return label;
  }

  /// The host and all targets are little-endian, so they lay out `Element` identically.
  template <typename Element> void emitArray(const std::vector<Element> &elements) {
    streamer.emitBytes(
        {reinterpret_cast<const char *>(elements.data()), elements.size() * sizeof(Element)});
  }

  Table::Location getLocation(const DILocation &location) {
    const uint32_t positionIndex =
        getPositionIndex(*location.getScope(), location.getLine(), location.getColumn());
    const DILocation *inlinedAt = skipDispatchers(location.getInlinedAt());
    if (!inlinedAt)
      return {positionIndex, Table::none};
    if (!inlinedCallIndices.contains(inlinedAt)) {
      inlinedCalls.push_back(getLocation(*inlinedAt));
      inlinedCallIndices[inlinedAt] = inlinedCalls.size() - 1;
    }
    return {positionIndex, inlinedCallIndices.at(inlinedAt)};
  }

  uint32_t getPositionIndex(const DILocalScope &scope, unsigned line, unsigned column) {
    const uint32_t scopeIndex = getScopeIndex(scope);
    const auto [entry, isNew] =
        positionIndices.try_emplace({scopeIndex, line, column}, positions.size());
    if (isNew)
      positions.push_back({scopeIndex, line, column});
    return entry->second;
  }

  /// Scopes are compared by name, because a copy of a function has a subprogram of its own.
  uint32_t getScopeIndex(const DILocalScope &scope) {
    const MDString *functionName = scope.getSubprogram()->getRawName();
    const MDString *fileName = scope.getFile()->getRawFilename();
    const auto [entry, isNew] = scopeIndices.try_emplace({functionName, fileName}, scopes.size());
    if (isNew)
      scopes.push_back({getStringOffset(functionName), getStringOffset(fileName)});
    return entry->second;
  }

  /// `text` is null for an empty string.
  uint32_t getStringOffset(const MDString *text) {
    const auto [entry, isNew] = stringOffsets.try_emplace(text, strings.size());
    if (isNew)
      strings.append(text ? text->getString() : "").push_back('\0');
    return entry->second;
  }

  AsmPrinter &printer;
  MCStreamer &streamer;
  const MachineInstr *currentCall = nullptr;

  std::vector<MCSymbol *> functionLabels;
  std::vector<MCSymbol *> returnLabels;
  std::vector<Table::Function> functions;
  std::vector<Table::CallSite> callSites;
  std::vector<Table::Location> inlinedCalls;
  std::vector<Table::Position> positions;
  std::vector<Table::Scope> scopes;
  std::string strings;

  DenseMap<const DILocation *, uint32_t> inlinedCallIndices;
  DenseMap<std::tuple<uint32_t, unsigned, unsigned>, uint32_t> positionIndices;
  DenseMap<std::pair<const MDString *, const MDString *>, uint32_t> scopeIndices;
  DenseMap<const MDString *, uint32_t> stringOffsets;
};

} // namespace

void prepareForBacktraces(Function &function) {
  // Spills of wide vectors then use unaligned moves, and the frame has a constant size.
  function.addFnAttr("no-realign-stack");
  if (function.hasFnAttribute(Attribute::Cold))
    function.setSection(".text"); // Instead of .text.unlikely.

  // A tail call removes the caller from the backtrace, which is acceptable only where the manual
  // guarantees one.
  const bool keepsFrame = isEntryPoint(function) || isOutlined(function);
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    const bool isFailingRuntimeCall = callee && canReportError(*callee);
    if (isFailingRuntimeCall && !callee->hasFnAttribute(Attribute::NoMerge))
      callee->addFnAttr(Attribute::NoMerge);
    // LLVM does not save the link register for a call that can neither return nor unwind.
    if (isFailingRuntimeCall && callee->doesNotReturn())
      callee->removeFnAttr(Attribute::NoUnwind);
    if (call && (keepsFrame || isFailingRuntimeCall || (callee && isOutlined(*callee))))
      call->setTailCallKind(CallInst::TCK_None);
  }
}

void addBacktraceTableEmitter(AsmPrinter &printer) {
  printer.addAsmPrinterHandler(std::make_unique<BacktraceTableEmitter>(printer));
}

} // namespace dtiger

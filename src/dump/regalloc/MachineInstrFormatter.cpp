// LLVM's own form, such as `%7:gr32 = MOV32rm %3, 4, %5, 16, $noreg`, needs knowledge of its
// internals, and its assembly printer needs physical registers. So the mnemonic comes from the
// assembly printer, and the explicit operands are formatted here.
#include "MachineInstrFormatter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace dtiger {
namespace {

/// The base, scale, index, displacement and segment.
constexpr unsigned x86AddressOperandCount = 5;
/// In the order of their hardware encodings, which are the values of the operands.
constexpr const char *x86Conditions[] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                         "s", "ns", "p", "np", "l", "ge", "le", "g"};
constexpr const char *aarch64Conditions[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc",
                                             "hi", "ls", "ge", "lt", "gt", "le", "al", "nv"};

MCInstPrinter *createPrinter(const TargetMachine &machine) {
  // In Intel's syntax, mnemonics have no size suffix.
  const unsigned syntaxVariant = machine.getTargetTriple().isX86() ? 1 : 0;
  return machine.getTarget().createMCInstPrinter(machine.getTargetTriple(), syntaxVariant,
                                                 *machine.getMCAsmInfo(), *machine.getMCInstrInfo(),
                                                 *machine.getMCRegisterInfo());
}

/// Returns the text of the last operand of an AArch64 `instruction`, if that is not a plain value:
/// a scaled offset, an encoded shift, extension or condition, or a repeated symbol.
std::optional<std::string> decodeAArch64Operand(const MachineInstr &instruction,
                                                const MachineOperand &operand) {
  constexpr const char *shifts[] = {"lsl", "lsr", "asr", "ror"};
  constexpr const char *extensions[] = {"uxtb", "uxth", "uxtw", "uxtx",
                                        "sxtb", "sxth", "sxtw", "sxtx"};
  const StringRef name =
      instruction.getMF()->getSubtarget().getInstrInfo()->getName(instruction.getOpcode());
  if (name == "MOVaddr")
    return "";
  if (!operand.isImm())
    return std::nullopt;
  const int64_t value = operand.getImm();
  const bool isAddition = name.starts_with("ADD") || name.starts_with("SUB");
  if (name.ends_with("ui") && instruction.hasOneMemOperand()) {
    const LocationSize size = instruction.memoperands().front()->getSize();
    return size.hasValue() ? std::optional(std::to_string(value * size.getValue())) : std::nullopt;
  }
  if (name.ends_with("rs") || (isAddition && name.ends_with("ri")))
    return value == 0 ? "" : formatv("{0} {1}", shifts[value >> 6 & 3], value & 63).str();
  if (isAddition && name.ends_with("rx"))
    return formatv("{0} {1}", extensions[value >> 3 & 7], value & 7).str();
  if (name.starts_with("CS") || name.starts_with("CCM"))
    return aarch64Conditions[value & 15];
  return std::nullopt;
}

} // namespace

MachineInstrFormatter::MachineInstrFormatter(const MachineFunction &function, NameGetter getName)
    : function(function), getName(std::move(getName)),
      printer(createPrinter(function.getTarget())) {}

std::string MachineInstrFormatter::formatLabel(const MachineBasicBlock &block) const {
  const BasicBlock *irBlock = block.getBasicBlock();
  return formatv("L{0}:{1}", block.getNumber(),
                 irBlock && irBlock->hasName() ? " " + irBlock->getName().str() : "");
}

std::string MachineInstrFormatter::formatRegister(Register reg) const {
  if (reg.isVirtual())
    return getName(reg);
  const TargetMachine &machine = function.getTarget();
  if (!machine.getTargetTriple().isRISCV())
    return StringRef(machine.getMCRegisterInfo()->getName(reg)).lower();
  // Only the instruction printer knows that x10 is a0.
  std::string name;
  raw_string_ostream stream(name);
  printer->printRegName(stream, reg);
  return name;
}

std::string MachineInstrFormatter::formatMnemonic(const MachineInstr &instruction) const {
  if (instruction.isCopy())
    return "";
  if (instruction.isCall())
    return instruction.isReturn() ? "tail call" : "call";
  if (instruction.isReturn())
    return "ret";
  MCInst opcodeOnly;
  opcodeOnly.setOpcode(instruction.getOpcode());
  const StringRef mnemonic = StringRef(printer->getMnemonic(opcodeOnly).first).trim();
  if (!mnemonic.empty() && !instruction.isPseudo())
    return getToken(mnemonic).first.str();
  StringRef name = function.getSubtarget().getInstrInfo()->getName(instruction.getOpcode());
  name.consume_front("Pseudo");
  for (const StringRef aarch64Suffix : {"Wrr", "Xrr", "i32imm", "i64imm"})
    name.consume_back(aarch64Suffix);
  return name == "MOV32r0" ? "0" : name.lower();
}

std::string MachineInstrFormatter::formatOperand(const MachineOperand &operand) const {
  if (operand.isReg())
    return operand.getReg() ? formatRegister(operand.getReg()) : "";
  if (operand.isImm())
    return std::to_string(operand.getImm());
  if (operand.isMBB())
    return formatv("L{0}", operand.getMBB()->getNumber());
  if (operand.isGlobal())
    return operand.getGlobal()->getName().str();
  if (operand.isSymbol())
    return operand.getSymbolName();
  if (operand.isFI()) {
    const MachineFrameInfo &frame = function.getFrameInfo();
    if (const AllocaInst *allocation = frame.getObjectAllocation(operand.getIndex()))
      return "&" + allocation->getName().str();
    return formatv("&{0}{1}", frame.isSpillSlotObjectIndex(operand.getIndex()) ? "spill" : "stack",
                   std::abs(operand.getIndex()));
  }
  if (operand.isCPI() || operand.isJTI())
    return formatv("{0}{1}", operand.isCPI() ? "constant" : "table", operand.getIndex());
  return "";
}

std::string MachineInstrFormatter::formatX86Address(ArrayRef<MachineOperand> operands) const {
  const std::string base = formatOperand(operands[0]);
  std::string index = formatOperand(operands[2]);
  if (!index.empty() && operands[1].getImm() != 1)
    index += "*" + formatOperand(operands[1]);
  SmallVector<std::string> terms{base, index, formatOperand(operands[3])};
  erase_if(terms, [](StringRef term) { return term.empty() || term == "0" || term == "rip"; });
  return "[" + join(terms, " + ") + "]";
}

std::string MachineInstrFormatter::formatInstruction(const MachineInstr &instruction) const {
  const Triple &triple = function.getTarget().getTargetTriple();
  std::string mnemonic = formatMnemonic(instruction);
  ArrayRef<MachineOperand> operands(instruction.operands_begin(),
                                    instruction.getNumExplicitOperands());
  if (triple.isX86() && is_contained({"j", "set", "cmov"}, mnemonic))
    mnemonic += x86Conditions[operands.consume_back().getImm()];
  else if (mnemonic == "b.")
    mnemonic += aarch64Conditions[operands.consume_front().getImm()];
  else if (mnemonic == "ret")
    operands = {};

  SmallVector<std::string> results;
  SmallVector<std::string> arguments;
  const ArrayRef<MCOperandInfo> operandInfos = instruction.getDesc().operands();
  while (!operands.empty()) {
    const MachineOperand &operand = operands.front();
    const unsigned index = operand.getOperandNo();
    const bool isAddress = triple.isX86() && operands.size() >= x86AddressOperandCount &&
                           index < operandInfos.size() &&
                           (operandInfos[index].OperandType == MCOI::OPERAND_MEMORY ||
                            (mnemonic == "lea" && index == 1));
    std::string text = isAddress ? formatX86Address(operands) : formatOperand(operand);
    if (triple.isAArch64() && operands.size() == 1)
      text = decodeAArch64Operand(instruction, operand).value_or(text);
    if (!text.empty())
      (operand.isReg() && operand.isDef() ? results : arguments).push_back(text);
    operands = operands.drop_front(isAddress ? x86AddressOperandCount : 1);
  }
  if (instruction.isCall() && !arguments.empty())
    arguments.truncate(1); // The callee.
  const std::string operation = StringRef(mnemonic + " " + join(arguments, ", ")).trim().str();
  return results.empty() ? operation : join(results, ", ") + " = " + operation;
}

} // namespace dtiger

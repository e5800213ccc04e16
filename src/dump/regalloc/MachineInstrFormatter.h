// Formats machine instructions before register allocation, as `result = mnemonic operands`.
#pragma once

#include "llvm/CodeGen/Register.h"
#include "llvm/MC/MCInstPrinter.h"

#include <functional>
#include <memory>
#include <string>

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
class MachineOperand;
} // namespace llvm

namespace dtiger {

class MachineInstrFormatter {
public:
  using NameGetter = std::function<std::string(llvm::Register virtualRegister)>;

  MachineInstrFormatter(const llvm::MachineFunction &function, NameGetter getName);

  std::string formatInstruction(const llvm::MachineInstr &instruction) const;
  std::string formatLabel(const llvm::MachineBasicBlock &block) const;
  /// A physical register has its name in assembly, without a prefix such as `%`.
  std::string formatRegister(llvm::Register reg) const;

private:
  std::string formatMnemonic(const llvm::MachineInstr &instruction) const;
  std::string formatOperand(const llvm::MachineOperand &operand) const;
  std::string formatX86Address(llvm::ArrayRef<llvm::MachineOperand> operands) const;

  const llvm::MachineFunction &function;
  const NameGetter getName;
  const std::unique_ptr<llvm::MCInstPrinter> printer;
};

} // namespace dtiger

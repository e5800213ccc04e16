// Variables are found through debug values, and expressions through the debug locations of the
// instructions that define a register.
#include "ValueNames.h"

#include "DebugVariables.h"

#include "dtiger/irgen/ExpressionRange.h"
#include "dtiger/support/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace dtiger {
namespace {

/// Returns the IR address that `instruction` reads, if it only loads a register, or null. On
/// x86-64, arithmetic can read memory too.
const Value *getLoadedAddress(const MachineInstr &instruction) {
  const bool isPlainLoad = instruction.getMF()->getTarget().getTargetTriple().isX86()
                               ? instruction.canFoldAsLoad()
                               : instruction.mayLoad();
  return isPlainLoad && instruction.hasOneMemOperand()
             ? instruction.memoperands().front()->getValue()
             : nullptr;
}

/// Returns the name of the variable that has its own stack slot at `address`, or an empty string.
StringRef getLocalVariableName(const Value *address) {
  const auto *slot = dyn_cast_or_null<AllocaInst>(address);
  if (!slot || slot->getName() == "frame")
    return "";
  const auto declarations = findDVRDeclares(const_cast<AllocaInst *>(slot));
  return declarations.empty() || declarations.front()->getExpression()->getNumElements() > 0
             ? ""
             : declarations.front()->getVariable()->getName();
}

/// Returns the IR instruction that `instruction` implements, if that is a load.
const LoadInst *findIRLoad(const MachineInstr &instruction) {
  const Value *address = getLoadedAddress(instruction);
  if (!address || isa<Constant>(address))
    return nullptr;
  // An instruction that was hoisted out of a loop has no location.
  for (const User *user : address->users())
    if (const auto *load = dyn_cast<LoadInst>(user);
        load && (!instruction.getDebugLoc() || load->getDebugLoc() == instruction.getDebugLoc()))
      return load;
  return nullptr;
}

/// Returns `text` on one line, truncated if it is long. A `for` loop becomes `for i`.
std::string abbreviateExpression(StringRef text) {
  constexpr size_t maxLength = 24;
  constexpr size_t maxScannedLength = 200;
  SmallVector<StringRef> words;
  SplitString(text.take_front(maxScannedLength), words);
  const std::string line =
      join(ArrayRef(words).take_front(text.starts_with("for ") ? 2 : words.size()), " ");
  std::string abbreviation;
  for (StringRef rest = line; !rest.empty();) {
    if (line.size() > maxLength && abbreviation.size() >= maxLength - 3)
      return abbreviation + "...";
    const Glyph glyph = getFirstGlyph(rest);
    abbreviation += glyph.text;
    rest = rest.drop_front(glyph.byteCount);
  }
  return abbreviation;
}

/// If `instruction` loads an argument from the stack, returns the debug value of that argument.
const MachineInstr *findStackArgumentDebugValue(const MachineInstr &instruction) {
  if (!instruction.mayLoad() || instruction.getNumOperands() < 2)
    return nullptr;
  const MachineOperand &slot = instruction.getOperand(1);
  if (!slot.isFI() || slot.getIndex() >= 0)
    return nullptr;
  for (const MachineInstr &other : instruction.getMF()->front())
    if (other.isNonListDebugValue() && other.getDebugOperand(0).isIdenticalTo(slot))
      return &other;
  return nullptr;
}

/// Returns the virtual register that `instruction` copies or, on RISC-V, sign-extends, or none.
Register findCopySource(const MachineInstr &instruction) {
  const TargetInstrInfo &info = *instruction.getMF()->getSubtarget().getInstrInfo();
  const bool isExtension = info.getName(instruction.getOpcode()) == "ADDIW" &&
                           instruction.getOperand(2).isImm() &&
                           instruction.getOperand(2).getImm() == 0;
  if (!instruction.isCopy() && !isExtension)
    return {};
  const MachineOperand &source = instruction.getOperand(1);
  return source.isReg() && source.getReg().isVirtual() ? source.getReg() : Register();
}

} // namespace

const ValueName &ValueNames::getName(Register reg) {
  if (const auto entry = names.find(reg); entry != names.end())
    return entry->second;
  ValueName name = createName(reg);
  if (const unsigned count = ++nameCounts[name.text]; count > 1)
    name.text += "#" + std::to_string(count);
  return names[reg] = std::move(name);
}

std::string ValueNames::getShortName(Register reg) {
  return isSpillTemporary(reg) ? getName(reg).text : getTemporaryName(reg);
}

bool ValueNames::isVariable(Register reg) const {
  return !isSpillTemporary(reg) && findVariableName(reg);
}

bool ValueNames::isSpillTemporary(Register reg) const { return virtRegMap.getOriginal(reg) != reg; }

std::string ValueNames::getTemporaryName(Register reg) {
  const auto entry = temporaryNumbers.try_emplace(reg, temporaryNumbers.size() + 1).first;
  return "t" + std::to_string(entry->second);
}

ValueName ValueNames::createName(Register reg) {
  if (isSpillTemporary(reg)) {
    const ValueName &original = getName(virtRegMap.getOriginal(reg));
    return {original.text + "'", original.location};
  }
  if (std::optional<ValueName> name = findVariableName(reg))
    return *name;
  if (std::optional<ValueName> name = findAddressName(reg))
    return *name;
  if (std::optional<ValueName> name = findExpressionName(reg))
    return *name;
  for (const MachineInstr &definition : function.getRegInfo().def_instructions(reg))
    if (const Register source = findCopySource(definition))
      if (auto name = findVariableName(source).or_else([&] { return findExpressionName(source); }))
        return *name;
  return {getTemporaryName(reg)};
}

std::optional<ValueName> ValueNames::findVariableName(Register reg) const {
  constexpr size_t maxNameCount = 2;
  std::map<std::string, const DILocation *> variables;
  for (const MachineInstr &user : function.getRegInfo().reg_instructions(reg)) {
    const MachineInstr *debugValue =
        user.isNonListDebugValue() ? &user : findStackArgumentDebugValue(user);
    if (debugValue && !debugValue->getDebugExpression()->isComplex())
      variables.insert(
          {getWordName(*debugValue->getDebugVariable(), *debugValue->getDebugExpression()),
           debugValue->getDebugLoc()});
    else if (isCopyOfStaticLink(user))
      variables.insert({function.getFunction().getArg(0)->getName().str(), nullptr});
    else if (user.definesRegister(reg, nullptr)) // At -O0, variables stay in memory.
      variables.insert({getLocalVariableName(getLoadedAddress(user)).str(), user.getDebugLoc()});
  }
  variables.erase("");
  if (variables.empty())
    return std::nullopt;
  const auto variableNames = to_vector(make_first_range(variables));
  return ValueName{join(ArrayRef(variableNames).take_front(maxNameCount), "/"),
                   variables.begin()->second};
}

std::optional<ValueName> ValueNames::findAddressName(Register reg) const {
  const MachineRegisterInfo &registers = function.getRegInfo();
  const MachineInstr *definition = registers.getUniqueVRegDef(reg);
  if (!definition || definition->mayLoad())
    return std::nullopt;
  for (const MachineOperand &operand : definition->explicit_operands()) {
    if (operand.isGlobal())
      return ValueName{"&" + operand.getGlobal()->getName().str(), definition->getDebugLoc()};
    // On RISC-V, the low part of an address refers to the instruction that has the high part.
    if (operand.isMCSymbol() && definition->getOperand(1).isReg())
      return findAddressName(definition->getOperand(1).getReg());
  }
  return std::nullopt;
}

std::optional<ValueName> ValueNames::findExpressionName(Register reg) const {
  // Two-address code computes `a + b + c` in one register, which is named after the whole sum.
  std::optional<SourceRange> longestRange;
  const DILocation *location = nullptr;
  StringRef loadedName;
  const auto getLength = [](SourceRange range) { return range.end.offset - range.begin.offset; };
  for (const MachineInstr &definition : function.getRegInfo().def_instructions(reg)) {
    const LoadInst *load = findIRLoad(definition);
    const DILocation *definitionLocation = load ? load->getDebugLoc() : definition.getDebugLoc();
    // A constant that is copied for a phi has no location, but the branch after it has.
    if (const auto branch = definition.getParent()->getFirstTerminator();
        !definitionLocation && !function.getRegInfo().hasOneDef(reg) &&
        branch != definition.getParent()->end() && branch->isUnconditionalBranch())
      definitionLocation = branch->getDebugLoc();
    const std::optional<SourceRange> range = getExpressionRange(definitionLocation);
    if (range && getLength(*range) > (longestRange ? getLength(*longestRange) : 0)) {
      longestRange = range;
      location = definitionLocation;
      loadedName = load ? load->getName() : "";
    }
  }
  if (!longestRange)
    return std::nullopt;
  // These loads are not the value of the expression that they belong to.
  if (loadedName.starts_with("frame.") || loadedName.starts_with("length") ||
      loadedName.starts_with("environment"))
    return ValueName{loadedName.rtrim("0123456789").rsplit(".value").first.str(), location};
  return ValueName{"{" + abbreviateExpression(sources.getText(*longestRange)) + "}", location};
}

bool ValueNames::isCopyOfStaticLink(const MachineInstr &instruction) const {
  const Function &irFunction = function.getFunction();
  const auto liveIns = function.getRegInfo().liveins();
  if (irFunction.arg_empty() ||
      !is_contained({"static_link", "environment"}, irFunction.getArg(0)->getName()) ||
      irFunction.getArg(0)->use_empty() || liveIns.empty())
    return false;
  // The same register may later hold the result of a call.
  return instruction.isCopy() && instruction.getOperand(1).getReg() == liveIns.front().first &&
         instruction.getParent()->isEntryBlock() && !instruction.getDebugLoc();
}

} // namespace dtiger

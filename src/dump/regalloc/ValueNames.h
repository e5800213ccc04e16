// Names each virtual register of a machine function after its variable or its expression.
#pragma once

#include "dtiger/support/SourceManager.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/Register.h"

#include <map>
#include <optional>
#include <string>

namespace llvm {
class DILocation;
class MachineFunction;
class MachineInstr;
class VirtRegMap;
} // namespace llvm

namespace dtiger {

struct ValueName {
  /// `n`, `{n - 1}`, `&string.1`, `t3`; `n#2` for a second value of `n`, and `n'` for a reload of
  /// it.
  std::string text;
  const llvm::DILocation *location = nullptr;
};

class ValueNames {
public:
  ValueNames(const llvm::MachineFunction &function, const llvm::VirtRegMap &virtRegMap,
             const SourceManager &sources)
      : function(function), virtRegMap(virtRegMap), sources(sources) {}

  /// Returns a name that is unique in the function, and the same in every call for `reg`.
  const ValueName &getName(llvm::Register reg);
  /// Like `getName`, but does not spell out an expression.
  std::string getShortName(llvm::Register reg);
  bool isVariable(llvm::Register reg) const;

private:
  bool isSpillTemporary(llvm::Register reg) const;
  std::string getTemporaryName(llvm::Register reg);
  ValueName createName(llvm::Register reg);
  std::optional<ValueName> findVariableName(llvm::Register reg) const;
  std::optional<ValueName> findAddressName(llvm::Register reg) const;
  std::optional<ValueName> findExpressionName(llvm::Register reg) const;
  bool isCopyOfStaticLink(const llvm::MachineInstr &instruction) const;

  const llvm::MachineFunction &function;
  const llvm::VirtRegMap &virtRegMap;
  const SourceManager &sources;
  std::map<unsigned, ValueName> names;
  llvm::StringMap<unsigned> nameCounts;
  std::map<unsigned, unsigned> temporaryNumbers;
};

} // namespace dtiger

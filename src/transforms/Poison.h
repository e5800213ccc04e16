// Makes a value safe to use speculatively as an address, or as the condition that guards one.
#pragma once

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace dtiger {

/// Drops the flags, such as `nuw`, that could make `value` poison when it is computed
/// speculatively. Returns false, without modifying the IR, if `value` could still be poison.
bool removePoisonSources(llvm::Value &value);

/// Marks each variable of the main frame that has a load which the call graph can reach before the
/// variable's initialisation. `removePoisonSources` fails for a value that depends on one.
void markUninitializedReads(llvm::Module &module);

} // namespace dtiger

// LLVM's code generator runs about forty passes for features that no Tiger program uses, and some
// that rarely change its code. Disabling them saves 5% of the time.
#pragma once

namespace llvm {
class Module;
class Pass;
} // namespace llvm

namespace dtiger {

/// Returns whether `pass` has no effect on Tiger programs, or none that justifies its compile time.
bool isDisabledCodeGenPass(const llvm::Pass &pass, const llvm::Module &module);

} // namespace dtiger

// Stores the elements of an array type in one or two bytes if no value of the program needs more.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace dtiger {

class ValueRanges;

/// Narrows the array types of `module`, which invalidates `ranges`.
void narrowArrays(llvm::Module &module, ValueRanges &ranges);

} // namespace dtiger

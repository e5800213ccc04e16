// The supported targets, and every property in which they differ. All are little-endian Linux with
// glibc, and have a 32-bit int and a 16-byte string.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace llvm {
class Module;
} // namespace llvm

namespace dtiger {

enum class Architecture : uint8_t { X86_64, AArch64, RISCV64, Mipsel };

struct TargetABI {
  bool isHost() const { return architecture == Architecture::X86_64; }
  /// Returns the short form of `triple`, which is also the suffix of QEMU's executable.
  llvm::StringRef getShortName() const { return triple.split('-').first; }

  Architecture architecture;
  llvm::StringRef triple;     ///< As in --target, and in the paths of Debian's cross packages.
  llvm::StringRef llvmTriple; ///< The normalised form, as Clang writes it in IR.
  llvm::StringRef debianArchitecture;
  unsigned pointerSize; ///< In bytes.
  /// If false, code and C files are compiled with absolute addresses, and linked with -no-pie.
  bool isPositionIndependent;
  /// Whether the C calling convention requires `signext` on a 32-bit argument or result.
  bool signExtendsInts;
  /// Whether LLVM implements `tailcc`, under which a tail call may have arguments on the stack.
  bool hasTailCallConvention;
  /// The number of pointer-sized arguments that a call between Tiger functions has in registers.
  unsigned argumentRegisterCount;
};

/// Returns all targets, the host first.
llvm::ArrayRef<TargetABI> getTargetABIs();
const TargetABI &getHostABI();
/// Returns the target of `module`, or the host if `module` has no triple.
const TargetABI &getTargetABI(const llvm::Module &module);
/// Returns the target that `name`, an architecture or a triple, denotes, or null if there is none.
const TargetABI *findTargetABI(llvm::StringRef name);

} // namespace dtiger

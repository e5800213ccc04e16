#include "dtiger/ir/TargetABI.h"

#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace dtiger {
namespace {

using llvm::Triple;

constexpr TargetABI targetABIs[] = {
    {.architecture = Architecture::X86_64,
     .triple = "x86_64-linux-gnu",
     .llvmTriple = "x86_64-pc-linux-gnu",
     .debianArchitecture = "amd64",
     .pointerSize = 8,
     .isPositionIndependent = true,
     .signExtendsInts = false,
     .hasTailCallConvention = true,
     .argumentRegisterCount = 6},
    {.architecture = Architecture::AArch64,
     .triple = "aarch64-linux-gnu",
     .llvmTriple = "aarch64-unknown-linux-gnu",
     .debianArchitecture = "arm64",
     .pointerSize = 8,
     .isPositionIndependent = true,
     .signExtendsInts = false,
     .hasTailCallConvention = true,
     .argumentRegisterCount = 8},
    {.architecture = Architecture::RISCV64,
     .triple = "riscv64-linux-gnu",
     .llvmTriple = "riscv64-unknown-linux-gnu",
     .debianArchitecture = "riscv64",
     .pointerSize = 8,
     .isPositionIndependent = true,
     .signExtendsInts = true,
     .hasTailCallConvention = false,
     .argumentRegisterCount = 8},
    // Position-independent MIPS code makes every call through the global offset table. The o32
    // convention has only four argument registers, but `fastcc` adds the temporary registers.
    {.architecture = Architecture::Mipsel,
     .triple = "mipsel-linux-gnu",
     .llvmTriple = "mipsel-unknown-linux-gnu",
     .debianArchitecture = "mipsel",
     .pointerSize = 4,
     .isPositionIndependent = false,
     .signExtendsInts = false,
     .hasTailCallConvention = false,
     .argumentRegisterCount = 12}};

} // namespace

llvm::ArrayRef<TargetABI> getTargetABIs() { return targetABIs; }

const TargetABI &getHostABI() { return targetABIs[0]; }

const TargetABI &getTargetABI(const llvm::Module &module) {
  for (const TargetABI &abi : targetABIs)
    if (abi.llvmTriple == module.getTargetTriple().str())
      return abi;
  return getHostABI();
}

const TargetABI *findTargetABI(llvm::StringRef name) {
  const Triple triple(Triple::normalize(name.contains('-') ? name.str() : (name + "-linux").str()));
  if (!triple.isOSLinux() ||
      (triple.getEnvironmentName() != "gnu" && !triple.getEnvironmentName().empty()))
    return nullptr;
  for (const TargetABI &abi : targetABIs)
    if (const Triple supported(abi.llvmTriple);
        supported.getArch() == triple.getArch() && supported.getSubArch() == triple.getSubArch())
      return &abi;
  return nullptr;
}

} // namespace dtiger

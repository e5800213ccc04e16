#include "Subtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/RISCVISAInfo.h"
#include "llvm/TargetParser/RISCVTargetParser.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <utility>

using namespace llvm;

namespace dtiger {
namespace {

std::optional<Subtarget> findX86Subtarget(StringRef name) {
  if (name == "native") {
    std::vector<std::string> features;
    for (const auto &[feature, isSupported] : sys::getHostCPUFeatures())
      features.push_back(((isSupported ? "+" : "-") + feature).str());
    sort(features);
    return Subtarget{sys::getHostCPUName().str(), join(features, ",")};
  }
  if (X86::parseArchX86(name, /*Only64Bit=*/true) == X86::CK_None)
    return std::nullopt;
  return Subtarget{name.str(), ""};
}

std::optional<Subtarget> findAArch64Subtarget(StringRef name) {
  for (const AArch64::ArchInfo *architecture : AArch64::ArchInfos)
    if (architecture->Name == name)
      return Subtarget{"generic", architecture->ArchFeature.str()};
  if (!AArch64::parseCpu(name))
    return std::nullopt;
  return Subtarget{name.str(), ""};
}

std::optional<Subtarget> findRISCVSubtarget(StringRef name) {
  const bool isCpu = RISCV::parseCPU(name, /*IsRV64=*/true);
  auto isa = expectedToOptional(RISCVISAInfo::parseArchString(
      isCpu ? RISCV::getMArchFromMcpu(name) : name, /*EnableExperimentalExtension=*/false));
  // The C library passes floating-point arguments in the registers of the D extension.
  if (!isa || (*isa)->getXLen() != 64 || !(*isa)->hasExtension("d"))
    return std::nullopt;
  return Subtarget{isCpu ? name.str() : "generic-rv64", join((*isa)->toFeatures(), ",")};
}

std::optional<Subtarget> findMipsSubtarget(StringRef name) {
  // Release 6 has another encoding than the C library.
  if (!is_contained({"mips2", "mips32", "mips32r2", "mips32r3", "mips32r5", "p5600"}, name))
    return std::nullopt;
  return Subtarget{name.str(), "+fpxx,+nooddspreg"};
}

} // namespace

std::optional<Subtarget> findSubtarget(const TargetABI &abi, StringRef name) {
  const auto getNameOr = [&](StringRef baseline) { return name.empty() ? baseline : name; };
  switch (abi.architecture) {
  case Architecture::X86_64: return findX86Subtarget(getNameOr("x86-64"));
  case Architecture::AArch64: return findAArch64Subtarget(getNameOr("armv8-a"));
  case Architecture::RISCV64: return findRISCVSubtarget(getNameOr("rv64gc"));
  case Architecture::Mipsel: return findMipsSubtarget(getNameOr("mips32r2"));
  }
  std::unreachable();
}

} // namespace dtiger

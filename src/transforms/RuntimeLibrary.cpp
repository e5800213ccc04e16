// The function bodies come from the embedded bitcode of runtime/abi/Inline.cpp.
#include "RuntimeLibrary.h"

#include "dtiger/ir/RuntimeInfo.h"
#include "dtiger/ir/TargetABI.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Linker/IRMover.h"

#include <utility>

using namespace llvm;

namespace dtiger {
namespace {

using runtime::Effect;
using runtime::Inlining;

alignas(4) constexpr unsigned char hostBitcode[] = {
#embed HOST_BITCODE
};
alignas(4) constexpr unsigned char aarch64Bitcode[] = {
#embed AARCH64_BITCODE
};
alignas(4) constexpr unsigned char riscv64Bitcode[] = {
#embed RISCV64_BITCODE
};
alignas(4) constexpr unsigned char mipselBitcode[] = {
#embed MIPSEL_BITCODE
};

ArrayRef<unsigned char> getBitcode(const TargetABI &abi) {
  switch (abi.architecture) {
  case Architecture::X86_64: return hostBitcode;
  case Architecture::AArch64: return aarch64Bitcode;
  case Architecture::RISCV64: return riscv64Bitcode;
  case Architecture::Mipsel: return mipselBitcode;
  }
  std::unreachable();
}

void addEffectAttributes(Function &function, Effect effect) {
  function.setDoesNotThrow();
  function.addFnAttr(Attribute::NoCallback);
  MemoryEffects memory = MemoryEffects::argMemOnly(ModRefInfo::Ref);
  if (effect != Effect::Pure)
    memory |= MemoryEffects::inaccessibleMemOnly();
  function.setMemoryEffects(memory);
  // Any other function may terminate the program, for example when memory is exhausted.
  if (effect == Effect::Pure)
    function.setWillReturn();
  if (effect == Effect::NoReturn) {
    function.setDoesNotReturn();
    function.addFnAttr(Attribute::Cold);
  }
}

void addAllocationAttributes(Function &function) {
  function.setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  function.addRetAttrs(AttrBuilder(function.getContext())
                           .addAttribute(Attribute::NoAlias)
                           .addAttribute(Attribute::NonNull)
                           .addAlignmentAttr(runtime::recordAlignment));
}

} // namespace

void addRuntimeAttributes(Module &module) {
  LLVMContext &context = module.getContext();
  for (Function &function : module) {
    const std::optional<Effect> effect = getRuntimeEffect(function);
    if (!effect || !function.isDeclaration())
      continue;
    addEffectAttributes(function, *effect);
    // A merged call would have no source position for a backtrace.
    if (canReportError(function))
      function.addFnAttr(Attribute::NoMerge);
    const StringRef name = function.getName();
    if (name.starts_with("tiger_new_")) {
      addAllocationAttributes(function);
    } else if (name == "tiger_allocate") {
      addAllocationAttributes(function);
      // `nomerge` keeps the allocator argument constant, which `getRecordLayout` requires.
      function.addFnAttrs(AttrBuilder(context)
                              .addAllocKindAttr(AllocFnKind::Alloc | AllocFnKind::Uninitialized)
                              .addAllocSizeAttr(1, std::nullopt)
                              .addAttribute("alloc-family", "tiger")
                              .addAttribute(Attribute::NoMerge));
    } else if (name == "tiger_write_barrier") {
      // The write barrier is modelled as reading `slot` only, so that the store stays before the
      // call.
      function.addParamAttr(0, Attribute::ReadNone);
    } else if (name == "tiger_read_byte") {
      function.addRangeRetAttr({APInt::getAllOnes(32), APInt(32, UINT8_MAX + 1)});
    }
  }
}

SmallVector<Function *> linkRuntime(Module &module, Inlining phase) {
  SmallVector<std::string> names;
  for (const Function &function : module)
    if (getRuntimeInlining(function) == phase && !function.use_empty())
      names.push_back(function.getName().str());
  if (names.empty())
    return {};

  const StringRef bytes = toStringRef(getBitcode(getTargetABI(module)));
  std::unique_ptr<Module> runtimeModule =
      cantFail(getLazyBitcodeModule(MemoryBufferRef(bytes, "runtime"), module.getContext()));
  cantFail(runtimeModule->materializeMetadata());
  // Clang's flags and attributes describe its build of the runtime, not the program.
  while (!runtimeModule->named_metadata_empty())
    runtimeModule->eraseNamedMetadata(&*runtimeModule->named_metadata_begin());
  for (Function &function : *runtimeModule)
    if (!function.isIntrinsic())
      function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));

  SmallVector<GlobalValue *> definitions;
  for (const std::string &name : names)
    definitions.push_back(runtimeModule->getFunction(name));
  cantFail(IRMover(module).move(std::move(runtimeModule), definitions, nullptr,
                                /*IsPerformingImport=*/false));

  SmallVector<Function *> linkedFunctions;
  for (const std::string &name : names) {
    // A call that is not inlined resolves to the definition in the runtime archive.
    linkedFunctions.push_back(module.getFunction(name));
    linkedFunctions.back()->setLinkage(GlobalValue::AvailableExternallyLinkage);
    linkedFunctions.back()->setDoesNotThrow();
  }
  return linkedFunctions;
}

} // namespace dtiger

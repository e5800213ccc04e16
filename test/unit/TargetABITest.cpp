// The compiler derives its declarations of the runtime from the host's C++ types. They must match
// what Clang generates from the same header for each target.
#include "dtiger/ir/TargetABI.h"
#include "dtiger/ir/RuntimeFunction.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <catch2/catch.hpp>

using namespace dtiger;

namespace {

/// Returns the type of `function`, followed by the attributes that change how it is called. Sign
/// extension changes nothing in a 32-bit register.
std::string formatSignature(const llvm::Function &function, const TargetABI &abi) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << *function.getFunctionType();
  const llvm::AttributeList attributes = function.getAttributes();
  for (const unsigned index : attributes.indexes())
    for (const auto kind : {llvm::Attribute::SExt, llvm::Attribute::ZExt, llvm::Attribute::ByVal,
                            llvm::Attribute::StructRet, llvm::Attribute::InReg})
      if (attributes.hasAttributeAtIndex(index, kind) &&
          (kind != llvm::Attribute::SExt || abi.pointerSize > 4))
        stream << ' ' << llvm::Attribute::getNameFromAttrKind(kind) << '@' << index;
  return text;
}

/// Declares the runtime function `name`, unless only the runtime's own bitcode calls it. Those are
/// the slow paths, whose calling convention `RuntimeSignature` may not match, and whose `RootMap`
/// is pointer-sized.
template <typename Signature> void declareFunction(llvm::Module &module, llvm::StringRef name) {
  if constexpr (requires { sizeof(RuntimeSignature<Signature>); })
    if (name != "tiger_refill_allocator")
      RuntimeSignature<Signature>::getOrInsertDeclaration(module, name);
}

} // namespace

TEST_CASE("runtime declarations match Clang's on every target") {
  for (const TargetABI &abi : getTargetABIs()) {
    INFO(abi.triple.str());
    const auto bitcode = llvm::MemoryBuffer::getFile(DECLARATIONS_DIRECTORY "/" +
                                                     (abi.isHost() ? "host" : abi.triple) +
                                                     "/RuntimeDeclarations.bc");
    REQUIRE(bitcode);
    llvm::LLVMContext context;
    const auto runtimeModule = llvm::cantFail(llvm::parseBitcodeFile(**bitcode, context));
    CHECK(runtimeModule->getTargetTriple().str() == abi.llvmTriple.str());
    CHECK(runtimeModule->getDataLayout().getPointerSize() == abi.pointerSize);

    llvm::Module module("declarations", context);
    module.setTargetTriple(llvm::Triple(abi.llvmTriple));
#define DECLARE(name, ...) declareFunction<decltype(runtime::tiger_##name)>(module, "tiger_" #name);
    TIGER_FUNCTIONS(DECLARE)
#undef DECLARE
    CHECK(module.getFunction("tiger_concat"));
    for (const llvm::Function &declaration : module) {
      INFO(declaration.getName().str());
      CHECK(formatSignature(declaration, abi) ==
            formatSignature(*runtimeModule->getFunction(declaration.getName()), abi));
    }
  }
}

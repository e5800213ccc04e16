// Declares the runtime's functions in IR, with types derived from their C++ declarations.
#pragma once

#include "runtime/abi/Abi.h"

#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Module.h"

#include <type_traits>

namespace dtiger {

/// Returns the function `name` in `module`. If there is none, declares it with `type` and the
/// attributes that the target's C calling convention requires.
llvm::FunctionCallee getOrInsertCFunction(llvm::Module &module, llvm::StringRef name,
                                          llvm::FunctionType *type);
/// Returns the attributes that a call of a C function of `type` requires on the target of `module`.
llvm::AttributeList getCCallAttributes(const llvm::Module &module, llvm::FunctionType *type);

template <typename Signature> struct RuntimeSignature;

template <typename Result, typename... Params> struct RuntimeSignature<Result(Params...)> {
  /// Returns the IR type for `T`. A `runtime::String` is passed and returned as two scalars.
  template <typename T> static llvm::Type *getIRType(llvm::LLVMContext &context) {
    if constexpr (std::is_void_v<T>)
      return llvm::Type::getVoidTy(context);
    else if constexpr (std::is_pointer_v<T>)
      return llvm::PointerType::getUnqual(context);
    else if constexpr (std::is_same_v<T, runtime::String>)
      return llvm::StructType::get(getIRType<char *>(context), getIRType<int64_t>(context));
    else
      return llvm::Type::getScalarTy<T>(context);
  }

  static llvm::FunctionCallee getOrInsertDeclaration(llvm::Module &module, llvm::StringRef name) {
    llvm::LLVMContext &context = module.getContext();
    llvm::SmallVector<llvm::Type *> params;
    for (llvm::Type *type : std::initializer_list<llvm::Type *>{getIRType<Params>(context)...})
      llvm::append_range(params, type->isStructTy() ? type->subtypes() : llvm::ArrayRef(type));
    return getOrInsertCFunction(module, name,
                                llvm::FunctionType::get(getIRType<Result>(context), params, false));
  }
};

} // namespace dtiger

/// Returns the declaration in `module` of the function `name` from Abi.h, inserting it if needed.
#define RUNTIME_FUNCTION(module, name)                                                             \
  ::dtiger::RuntimeSignature<decltype(::dtiger::runtime::name)>::getOrInsertDeclaration(module,    \
                                                                                        #name)

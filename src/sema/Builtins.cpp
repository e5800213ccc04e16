// Builds the signatures and declarations of the builtins from their `.def` table.
#include "Builtins.h"

#include "dtiger/sema/Sema.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>
#include <utility>

namespace dtiger {
namespace {

struct Signature {
  llvm::ArrayRef<const Type *> getParamTypes() const {
    return llvm::ArrayRef(paddedParamTypes).take_while([](const Type *type) { return type; });
  }

  llvm::StringRef name;
  const Type *resultType;
  std::array<const Type *, 3> paddedParamTypes;
  bool isExtension;
};

constexpr const Type *Int = &intType;
constexpr const Type *String = &stringType;
constexpr const Type *Void = &voidType;
/// Every type is assignable to this one; `checkCallArguments` requires an array.
constexpr const Type *AnyArray = &errorType;

constexpr Signature signatures[] = {
#define BUILTIN(id, name, resultType, ...) {name, resultType, {__VA_ARGS__}, false},
#define EXTENSION_BUILTIN(id, name, resultType, ...) {name, resultType, {__VA_ARGS__}, true},
#include "dtiger/ast/Builtins.def"
};

const Signature &getSignature(BuiltinID id) { return signatures[std::to_underlying(id)]; }

} // namespace

std::vector<Decl *> declareBuiltins(Program &program) {
  Arena &arena = program.arena;
  auto createIdentifier = [&](llvm::StringRef name) {
    return Identifier{program.symbols.internSymbol(name), {}};
  };
  std::vector<Decl *> decls;
  for (const Type *type : {Int, String}) {
    auto *decl = arena.create<TypeDecl>(SourceRange{}, createIdentifier(type->getSpelling()),
                                        TypeDecl::Form::Builtin);
    decl->type = type;
    decls.push_back(decl);
  }
  for (auto [index, signature] : llvm::enumerate(signatures)) {
    if (signature.isExtension && program.dialect == Dialect::Epita)
      continue;
    llvm::SmallVector<VarDecl *> params;
    for (const Type *type : signature.getParamTypes()) {
      params.push_back(
          arena.create<VarDecl>(SourceRange{}, createIdentifier(""), VarDecl::Role::Parameter));
      params.back()->type = type;
    }
    auto *decl = arena.create<FunctionDecl>(SourceRange{}, createIdentifier(signature.name),
                                            arena.copyArray<VarDecl *>(params), nullptr, nullptr);
    decl->builtinID = static_cast<BuiltinID>(index);
    decl->resultType = signature.resultType;
    decls.push_back(decl);
  }
  return decls;
}

std::pair<TypeDecl *, ClassType *> declareObjectClass(Program &program) {
  Identifier id{program.symbols.internSymbol("Object"), {}};
  auto *decl = program.arena.create<TypeDecl>(SourceRange{}, id, TypeDecl::Form::Builtin);
  auto *type = program.arena.create<ClassType>(id);
  decl->type = type;
  type->constructor = program.createConstructor({});
  type->constructor->declaringClass = type;
  type->constructor->resultType = type;
  return {decl, type};
}

std::vector<Decl *> createPredeclaredDecls(Program &program) {
  std::vector<Decl *> decls = declareBuiltins(program);
  decls.push_back(declareObjectClass(program).first);
  return decls;
}

std::optional<BuiltinID> findBuiltinFunction(llvm::StringRef name) {
  for (auto [index, signature] : llvm::enumerate(signatures))
    if (signature.name == name && !signature.isExtension)
      return static_cast<BuiltinID>(index);
  return std::nullopt;
}

bool isFileBuiltin(const FunctionDecl &function) {
  using enum BuiltinID;
  return llvm::is_contained({FileExists, ReadFile, WriteFile}, function.builtinID);
}

bool hasBuiltinSignature(BuiltinID id, const FunctionDecl &function) {
  const Signature &signature = getSignature(id);
  auto isMatchingType = [](const Type *actualType, const Type *expectedType) {
    return actualType == expectedType || actualType->isError();
  };
  return isMatchingType(function.resultType, signature.resultType) &&
         std::ranges::equal(function.params, signature.getParamTypes(), isMatchingType,
                            &VarDecl::type);
}

std::string formatBuiltinSignature(BuiltinID id) {
  const Signature &signature = getSignature(id);
  auto getTypeName = [](const Type *type) {
    return type == AnyArray ? "array" : type->getSpelling();
  };
  std::string text = signature.name.str() + "(" +
                     llvm::join(llvm::map_range(signature.getParamTypes(), getTypeName), ", ") +
                     ")";
  return signature.resultType->isVoid() ? text
                                        : text + ": " + signature.resultType->getSpelling().str();
}

} // namespace dtiger

// The predeclared names: the types `int`, `string` and `Object`, and the builtin functions.
#pragma once

#include "dtiger/ast/Program.h"

namespace dtiger {

/// Creates the builtin declarations in `program.arena`, with types and without source ranges.
std::vector<Decl *> declareBuiltins(Program &program);
/// Creates the declaration of `Object` and its class, whose constructor has no source range.
std::pair<TypeDecl *, ClassType *> declareObjectClass(Program &program);

/// Returns the builtin that `primitive name` refers to, or `nullopt` if that is a C function.
std::optional<BuiltinID> findBuiltinFunction(llvm::StringRef name);
/// Returns whether `function` is a builtin that accesses the file system.
bool isFileBuiltin(const FunctionDecl &function);
/// Returns whether the type-checked `function` has the parameter and result types of builtin `id`.
bool hasBuiltinSignature(BuiltinID id, const FunctionDecl &function);
/// Returns the signature of builtin `id`, such as "chr(int): string".
std::string formatBuiltinSignature(BuiltinID id);

} // namespace dtiger

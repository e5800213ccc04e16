// Type compatibility, and the diagnostics for type mismatches.
#pragma once

#include "dtiger/ast/Expr.h"
#include "dtiger/support/Diagnostics.h"

#include <algorithm>

namespace dtiger {

/// The error type is compatible with every type, which prevents cascading diagnostics.
inline bool isAssignable(const Type *actualType, const Type *expectedType) {
  if (actualType == expectedType || actualType->isError() || expectedType->isError())
    return true;
  if (actualType->isNil())
    return llvm::isa<RecordType, ClassType>(expectedType);
  const auto *actualClass = llvm::dyn_cast<ClassType>(actualType);
  const auto *expectedClass = llvm::dyn_cast<ClassType>(expectedType);
  return actualClass && expectedClass &&
         (actualClass->hasInvalidAncestor || actualClass->isSubclassOf(*expectedClass));
}

/// Returns the `type` of `function`, or the error type if its checked signature has an error.
inline const Type *getFunctionValueType(const FunctionDecl &function) {
  bool isInvalid = function.isInvalid || function.resultType->isError() ||
                   std::ranges::any_of(function.params, &VarDecl::isInvalid);
  return isInvalid ? &errorType : function.type;
}

/// Returns the innermost last element if `expr` is a nonempty sequence or `let`; otherwise `expr`.
const Expr &getResultExpr(const Expr &expr);
/// Returns `expr` if it is an `=` comparison whose left operand is an lvalue; otherwise null.
const BinaryExpr *getMistypedAssignment(const Expr &expr);

/// Formats `type` for a diagnostic: its quoted name, or "no value" for void.
std::string formatType(const Type *type);
/// Returns "function 'f'", "method 'm'", "the initializer of 'a'" or "this anonymous function".
std::string describeFunction(const FunctionDecl &function);
/// Returns "'f'" or "this anonymous function".
std::string formatFunctionName(const FunctionDecl &function);

/// Reports `diagID` with the types `first` and `second` as arguments {0} and {1}, disambiguated if
/// they have the same name. `thirdArg` and `fourthArg` are arguments {2} and {3}.
Diagnostic &reportTypeConflict(Diagnostics &diagnostics, DiagID diagID, SourceRange range,
                               const Type *first, const Type *second, const DiagArg &thirdArg = "",
                               const DiagArg &fourthArg = "");

/// Reports that the type-checked `expr` does not have `expectedType`. If the cause is `=` written
/// for `:=` or the reverse, reports that instead of `diagID`.
Diagnostic &reportTypeMismatch(Diagnostics &diagnostics, DiagID diagID, const Expr &expr,
                               const Type *expectedType, const DiagArg &thirdArg = "",
                               const DiagArg &fourthArg = "");

} // namespace dtiger

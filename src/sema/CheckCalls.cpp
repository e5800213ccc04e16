// Checks the count and the types of a call's arguments against the callee's parameters.
#include "CheckCalls.h"

#include "Builtins.h"
#include "TypeMismatch.h"

#include "dtiger/sema/FormatString.h"

#include "llvm/ADT/STLExtras.h"

namespace dtiger {
namespace {

bool isIntOrString(const Type *type) { return isAssignable(type, &intType) || type->isString(); }
const char *getPluralSuffix(size_t count) { return count == 1 ? "" : "s"; }

std::string describeCallee(const CallExpr &call) {
  return call.id.getText().empty() ? "this function" : "'" + DiagArg(call.id.name).text + "'";
}

/// Returns the reported diagnostic, or null if `call` has `expectedCount` arguments.
Diagnostic *checkArgumentCount(const CallExpr &call, size_t expectedCount,
                               Diagnostics &diagnostics) {
  if (call.args.size() == expectedCount)
    return nullptr;
  SourceRange range = call.range;
  if (call.args.size() > expectedCount)
    range = {call.args[expectedCount]->range.begin, call.args.back()->range.end};
  return &diagnostics.report(DiagID::ArgumentCount, range, describeCallee(call), expectedCount,
                             getPluralSuffix(expectedCount), call.args.size());
}

void reportNotAFunction(const CallExpr &call, Diagnostics &diagnostics) {
  const Expr &target = *call.target;
  const auto *use = llvm::dyn_cast<VarExpr>(&target);
  Diagnostic &error =
      use ? diagnostics.report(DiagID::VariableAsFunction, use->range, use->name)
          : diagnostics.report(DiagID::NotAFunction, target.range, formatType(target.type));
  const SourceLoc end = target.range.end;
  llvm::StringRef argumentText = diagnostics.getSourceManager().getText({end, call.range.end});
  if (target.type->isVoid() || argumentText.split('(').first.contains('\n'))
    error.addNote(DiagID::ParenthesisStartsCall, {end, end});
  else if (use && use->decl->role != VarDecl::Role::Self)
    error.addNote(DiagID::DeclaredHere, use->decl->id.range, use->name);
}

void checkFormatArguments(const CallExpr &call, Diagnostics &diagnostics) {
  const Expr &formatArg = call.args.empty() ? llvm::cast<Expr>(call) : *call.args.front();
  const auto *format = llvm::dyn_cast<StringExpr>(&formatArg);
  if (!format) {
    if (call.args.empty() || !formatArg.type->isError())
      diagnostics.report(DiagID::FormatNotLiteral, formatArg.range, call.id.name);
    return;
  }
  llvm::ArrayRef<Expr *> values = call.args.drop_front();
  if (auto segments = splitFormatString(format->value); !segments)
    diagnostics.report(DiagID::FormatBrace, format->range);
  else if (size_t placeholderCount = segments->size() - 1; placeholderCount != values.size())
    diagnostics.report(
        DiagID::FormatArgumentCount,
        (placeholderCount < values.size() ? values[placeholderCount] : format)->range,
        placeholderCount, getPluralSuffix(placeholderCount), values.size());
  for (const Expr *value : values)
    if (!isIntOrString(value->type))
      diagnostics.report(DiagID::FormatArgumentType, value->range, call.id.name,
                         formatType(value->type));
}

/// Reports the `use` of a C function whose parameter or result type has no C representation.
void checkCTypes(const FunctionDecl &callee, Identifier use, Diagnostics &diagnostics) {
  if (!callee.isPrimitive() || callee.builtinID)
    return;
  auto reportUnsupportedType = [&](DiagID diagID, const Type *type, const TypeName &typeName) {
    diagnostics.report(diagID, use.range, use.name, formatType(type))
        .addNote(DiagID::DeclaredHere, typeName.range, use.name);
  };
  for (const VarDecl *param : callee.params) {
    const auto *array = llvm::dyn_cast<ArrayType>(param->type);
    if (array ? !isAssignable(array->element, &intType) : !isIntOrString(param->type)) {
      reportUnsupportedType(DiagID::PrimitiveParameter, param->type, *param->typeName);
      return;
    }
  }
  if (llvm::isa<DeclaredType, ArrowType>(callee.resultType))
    reportUnsupportedType(DiagID::PrimitiveResult, callee.resultType, *callee.resultTypeName);
}

/// Adds to `error` a note at `declaredId`, or with the signature if `callee` is a predeclared
/// builtin.
void addCalleeNote(Diagnostic &error, const FunctionDecl &callee, const Identifier &declaredId) {
  if (callee.builtinID && !declaredId.range.begin.isValid())
    error.addNote(DiagID::LibrarySignature, error.range, formatBuiltinSignature(*callee.builtinID));
  else
    error.addNote(DiagID::DeclaredHere, declaredId.range, declaredId.name);
}

/// Returns the name of the print function to use instead of `callee` for an argument of `type`, or
/// an empty string if there is none.
llvm::StringRef getAlternativePrintFunction(const FunctionDecl &callee, const Type *type) {
  using enum BuiltinID;
  if (callee.builtinID == Print && type->isInt())
    return "print_int";
  return (callee.builtinID == PrintInt || callee.builtinID == PrintI) && type->isString() ? "print"
                                                                                          : "";
}

void checkLengthArgument(const CallExpr &call, Diagnostics &diagnostics) {
  const Expr &arg = *call.args.front();
  if (llvm::isa<ArrayType>(arg.type) || arg.type->isError())
    return;
  Diagnostic &error = diagnostics.report(DiagID::ArgumentType, arg.range, "an array",
                                         formatType(arg.type), 1, describeCallee(call));
  if (arg.type->isString())
    error.addNote(DiagID::UseSize, call.id.range);
}

} // namespace

void checkCallArguments(const CallExpr &call, Dialect dialect, Diagnostics &diagnostics) {
  const FunctionDecl &callee = *call.callee;
  if (callee.builtinID == BuiltinID::PrintLn || callee.builtinID == BuiltinID::Format) {
    checkFormatArguments(call, diagnostics);
    return;
  }
  if (Diagnostic *error = checkArgumentCount(call, callee.params.size(), diagnostics)) {
    addCalleeNote(*error, callee, callee.id);
    return;
  }
  checkCTypes(callee, call.id, diagnostics);
  if (callee.builtinID == BuiltinID::Length)
    checkLengthArgument(call, diagnostics);
  if (callee.builtinID == BuiltinID::Mod)
    if (const auto *divisor = llvm::dyn_cast<IntExpr>(call.args[1]); divisor && divisor->value == 0)
      diagnostics.report(DiagID::DivisionByZero, call.range);
  for (const auto &[index, arg, param] : llvm::enumerate(call.args, callee.params)) {
    if (isAssignable(arg->type, param->type))
      continue;
    Diagnostic &error = reportTypeMismatch(diagnostics, DiagID::ArgumentType, *arg, param->type,
                                           index + 1, describeCallee(call));
    if (llvm::StringRef alternative = getAlternativePrintFunction(callee, arg->type);
        !alternative.empty())
      error.addNote(DiagID::UseOtherPrint, call.id.range, alternative, formatType(arg->type))
          .addReplacement(call.id.range, alternative);
    else if (callee.builtinID == BuiltinID::Size && llvm::isa<ArrayType>(arg->type) &&
             dialect != Dialect::Epita)
      error.addNote(DiagID::UseLength, call.id.range);
    else
      addCalleeNote(error, callee, param->id);
  }
}

const Type *checkIndirectCall(const CallExpr &call, Diagnostics &diagnostics) {
  const auto *arrow = llvm::dyn_cast<ArrowType>(call.target->type);
  if (!arrow) {
    if (!call.target->type->isError())
      reportNotAFunction(call, diagnostics);
    return &errorType;
  }
  auto addTypeNote = [&](Diagnostic &error) {
    error.addNote(DiagID::CalleeType, call.target->range, describeCallee(call), formatType(arrow));
  };
  if (Diagnostic *error = checkArgumentCount(call, arrow->params.size(), diagnostics)) {
    addTypeNote(*error);
    return arrow->result;
  }
  for (const auto &[index, arg, paramType] : llvm::enumerate(call.args, arrow->params))
    if (!isAssignable(arg->type, paramType))
      addTypeNote(reportTypeMismatch(diagnostics, DiagID::ArgumentType, *arg, paramType, index + 1,
                                     describeCallee(call)));
  return arrow->result;
}

const Type *checkFunctionValue(const VarExpr &use, Diagnostics &diagnostics) {
  using enum BuiltinID;
  const FunctionDecl &function = *use.function;
  if (function.isInvalid)
    return &errorType;
  if (llvm::is_contained({PrintLn, Format, Length}, function.builtinID)) {
    diagnostics.report(DiagID::PolymorphicFunctionAsValue, use.range, use.name);
    return &errorType;
  }
  checkCTypes(function, {use.name, use.range}, diagnostics);
  return getFunctionValueType(function);
}

void checkDiscardedValue(const Expr &expr, Diagnostics &diagnostics) {
  const auto *arrow = llvm::dyn_cast<ArrowType>(expr.type);
  if (!arrow)
    return;
  const Expr &resultExpr = getResultExpr(expr);
  if (const auto *ifExpr = llvm::dyn_cast<IfExpr>(&resultExpr)) {
    checkDiscardedValue(*ifExpr->thenExpr, diagnostics);
    checkDiscardedValue(*ifExpr->elseExpr, diagnostics);
  } else if (const auto *use = llvm::dyn_cast<VarExpr>(&resultExpr); use && use->function) {
    Diagnostic &error = diagnostics.report(DiagID::DiscardedFunction, use->range, use->name,
                                           arrow->params.empty() ? "" : "...");
    if (arrow->params.empty())
      error.addInsertion(use->range.end, "()");
    if (use->function->range.begin.isValid())
      error.addNote(DiagID::DeclaredHere, use->function->id.range, use->name);
  }
}

} // namespace dtiger

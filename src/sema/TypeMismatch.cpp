// Builds the text, notes and fix-its that all type mismatch diagnostics share.
#include "TypeMismatch.h"

namespace dtiger {

using llvm::dyn_cast;

namespace {

/// The origin that distinguishes a declared type from another of the same name.
struct TypeOrigin {
  std::string description;
  SourceLoc importLoc; ///< Valid if both types are instances of one declaration.
};

TypeOrigin getTypeOrigin(const DeclaredType &type, const Type *otherType,
                         const SourceManager &sources) {
  SourceLoc loc = type.id.range.begin;
  const auto *otherDeclaredType = dyn_cast<DeclaredType>(otherType);
  SourceLoc otherLoc = otherDeclaredType ? otherDeclaredType->id.range.begin : SourceLoc{};
  // Two instances of a file have the same text: follow their imports until those differ.
  while (otherLoc.isValid() && sources.getImportLoc(loc).isValid() &&
         sources.getText({loc, loc}).data() == sources.getText({otherLoc, otherLoc}).data()) {
    loc = sources.getImportLoc(loc);
    otherLoc = sources.getImportLoc(otherLoc);
  }
  auto [file, line, column] = sources.getPosition(loc);
  std::string position = std::to_string(line) + ":" + std::to_string(column);
  if (sources.getImportLoc(loc).isValid() ||
      (otherLoc.isValid() && sources.getImportLoc(otherLoc).isValid()))
    position = file->getPath().str() + ":" + position;
  if (loc == type.id.range.begin)
    return {"from " + position, {}};
  return {"from the import at " + position, loc};
}

} // namespace

const Expr &getResultExpr(const Expr &expr) {
  const auto *letExpr = dyn_cast<LetExpr>(&expr);
  const auto *sequence = letExpr ? letExpr->body : dyn_cast<SeqExpr>(&expr);
  const Expr *resultExpr =
      sequence && !sequence->exprs.empty() ? &getResultExpr(*sequence->exprs.back()) : &expr;
  return *resultExpr;
}

const BinaryExpr *getMistypedAssignment(const Expr &expr) {
  const auto *binary = dyn_cast<BinaryExpr>(&expr);
  bool isMistyped = binary && binary->op == BinaryOp::Eq && binary->type->isInt() &&
                    llvm::isa<VarExpr, FieldExpr, IndexExpr>(binary->left);
  return isMistyped ? binary : nullptr;
}

std::string formatType(const Type *type) {
  return type->isVoid() ? "no value" : "'" + DiagArg(type->getSpelling()).text + "'";
}

std::string formatFunctionName(const FunctionDecl &function) {
  if (function.role == FunctionDecl::Role::Anonymous)
    return "this anonymous function";
  return "'" + DiagArg(function.id.name).text + "'";
}

std::string describeFunction(const FunctionDecl &function) {
  switch (function.role) {
  case FunctionDecl::Role::Anonymous: return formatFunctionName(function);
  case FunctionDecl::Role::Initializer: return "the initializer of " + formatFunctionName(function);
  case FunctionDecl::Role::Method: return "method " + formatFunctionName(function);
  case FunctionDecl::Role::Function:
  case FunctionDecl::Role::Constructor: return "function " + formatFunctionName(function);
  }
  std::unreachable();
}

Diagnostic &reportTypeConflict(Diagnostics &diagnostics, DiagID diagID, SourceRange range,
                               const Type *first, const Type *second, const DiagArg &thirdArg,
                               const DiagArg &fourthArg) {
  const SourceManager &sources = diagnostics.getSourceManager();
  bool haveSameName = first != second && formatType(first) == formatType(second);
  auto formatDisambiguatedType = [&](const Type *type) {
    const auto *declaredType = dyn_cast<DeclaredType>(type);
    if (!haveSameName || type->isFunction())
      return formatType(type);
    if (!declaredType || !declaredType->id.range.begin.isValid())
      return "the built-in " + formatType(type);
    const Type *otherType = type == first ? second : first;
    return formatType(type) + " (" + getTypeOrigin(*declaredType, otherType, sources).description +
           ")";
  };
  Diagnostic &error = diagnostics.report(diagID, range, formatDisambiguatedType(first),
                                         formatDisambiguatedType(second), thirdArg, fourthArg);
  if (haveSameName && first->isFunction() && second->isFunction())
    error.addNote(DiagID::SameSpellingDifferentTypes, range);
  for (auto [type, otherType] : {std::pair(first, second), std::pair(second, first)}) {
    const auto *declaredType = dyn_cast<DeclaredType>(type);
    if (!declaredType || !haveSameName || !declaredType->id.range.begin.isValid())
      continue;
    if (SourceLoc import = getTypeOrigin(*declaredType, otherType, sources).importLoc;
        import.isValid())
      error.addNote(DiagID::SeparateImportInstance, {import, import},
                    sources.getPosition(declaredType->id.range.begin).file->getPath());
    else
      error.addNote(DiagID::SameNameDeclaredHere, declaredType->id.range,
                    formatDisambiguatedType(type));
  }
  return error;
}

Diagnostic &reportTypeMismatch(Diagnostics &diagnostics, DiagID diagID, const Expr &expr,
                               const Type *expectedType, const DiagArg &thirdArg,
                               const DiagArg &fourthArg) {
  const Expr &resultExpr = getResultExpr(expr);
  if (const BinaryExpr *equality = getMistypedAssignment(resultExpr);
      equality && expectedType->isVoid())
    return diagnostics.report(DiagID::ComparisonAsStatement, equality->getOperatorRange())
        .addReplacement(equality->getOperatorRange(), ":=");
  if (const auto *assignment = dyn_cast<AssignExpr>(&resultExpr);
      assignment && (diagID == DiagID::ConditionType || diagID == DiagID::OperandType)) {
    SourceRange operatorRange{assignment->opLoc, assignment->opLoc + 2};
    return diagnostics.report(DiagID::AssignmentAsCondition, operatorRange)
        .addReplacement(operatorRange, "=");
  }
  Diagnostic &error = reportTypeConflict(diagnostics, diagID, resultExpr.range, expectedType,
                                         expr.type, thirdArg, fourthArg);
  if (expr.type->isNil() && !expectedType->isVoid())
    error.addNote(DiagID::NilIsForRecords, resultExpr.range);
  const auto *use = dyn_cast<VarExpr>(&resultExpr);
  const auto *arrow = dyn_cast<ArrowType>(expr.type);
  if (use && arrow && !expectedType->isFunction() && isAssignable(arrow->result, expectedType))
    error.addNote(DiagID::CallTheFunction, use->range, use->name,
                  arrow->params.empty() ? "" : "...");
  const auto *actualClass = dyn_cast<ClassType>(expr.type);
  const auto *expectedClass = dyn_cast<ClassType>(expectedType);
  if (actualClass && expectedClass && expectedClass->isSubclassOf(*actualClass))
    error.addNote(DiagID::NoDowncast, resultExpr.range, formatType(actualClass),
                  formatType(expectedClass));
  return error;
}

} // namespace dtiger

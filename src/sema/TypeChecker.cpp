// Assigns a type to each expression in one bottom-up traversal.
//
// An expression whose type is unknown after an error has the error type, which every later check
// accepts without a diagnostic. An expression with `containsErrors` also has it, and is not checked
// itself.
#include "Builtins.h"
#include "CheckCalls.h"
#include "ClassChecker.h"
#include "MisleadingIndentation.h"
#include "TypeMismatch.h"
#include "TypeTable.h"

#include "dtiger/ast/TypeNameTable.h"
#include "dtiger/ast/Visitor.h"
#include "dtiger/ast/Walk.h"
#include "dtiger/sema/Sema.h"

#include "llvm/Support/ErrorHandling.h"

namespace dtiger {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

/// Returns a result expression of `expr` that is syntactically non-void, or null.
const Expr *findNonVoidResult(const Expr &expr) {
  const Expr &resultExpr = getResultExpr(expr);
  if (resultExpr.containsErrors)
    return nullptr;
  if (const auto *ifExpr = dyn_cast<IfExpr>(&resultExpr)) {
    if (!ifExpr->elseExpr)
      return nullptr;
    const Expr *result = findNonVoidResult(*ifExpr->thenExpr);
    return result ? result : findNonVoidResult(*ifExpr->elseExpr);
  }
  if (const auto *use = dyn_cast<VarExpr>(&resultExpr))
    return use->decl && use->decl->role == VarDecl::Role::Parameter ? use : nullptr;
  bool isNonVoid =
      isa<IntExpr, StringExpr, NegateExpr, BinaryExpr, RecordExpr, ArrayExpr, NewExpr>(resultExpr);
  return isNonVoid ? &resultExpr : nullptr;
}

class TypeChecker final : public Visitor<const Type *> {
public:
  TypeChecker(Program &program, Diagnostics &diagnostics)
      : diagnostics(diagnostics), dialect(program.dialect), types(program.arena, diagnostics),
        classes(program, diagnostics) {}

  void checkProgram(Expr &body) {
    checkExpr(body);
    checkDiscardedValue(body, diagnostics);
    classes.propagateMethodUses();
  }

  bool hasErrorTypes() const { return hasAssignedErrorType; }

private:
  const Type *checkExpr(Expr &expr) {
    return setType(expr, expr.containsErrors ? checkChildren(expr) : visit(expr));
  }

  const Type *setType(Expr &expr, const Type *type) {
    hasAssignedErrorType |= type->isError();
    return expr.type = type;
  }

  /// Checks only the children of an `expr` that contains errors: they may still be valid.
  const Type *checkChildren(Expr &expr) {
    if (auto *letExpr = dyn_cast<LetExpr>(&expr))
      visitLet(*letExpr);
    else if (auto *functionExpr = dyn_cast<FunctionExpr>(&expr))
      visitFunction(*functionExpr);
    else
      forEachChild(
          expr, [this](Expr &child) { checkExpr(child); },
          [](Decl &loopVariable) { cast<VarDecl>(loopVariable).type = &intType; });
    return &errorType;
  }

  /// If the type-checked `expr` is not assignable to `expectedType`, reports `diagID` and returns
  /// the diagnostic; otherwise returns null.
  template <class... Args>
  Diagnostic *requireType(const Expr &expr, const Type *expectedType, DiagID diagID,
                          const Args &...args) {
    return isAssignable(expr.type, expectedType)
               ? nullptr
               : reportMismatch(expr, expectedType, diagID, args...);
  }

  // Not inlined, to keep the diagnostic arguments out of the stack frames of the recursive
  // visitors.
  template <class... Args>
  [[gnu::noinline]] Diagnostic *reportMismatch(const Expr &expr, const Type *expectedType,
                                               DiagID diagID, const Args &...args) {
    return &reportTypeMismatch(diagnostics, diagID, expr, expectedType, args...);
  }

  template <class... Args>
  Diagnostic *checkExprWithType(Expr &expr, const Type *expectedType, DiagID diagID,
                                const Args &...args) {
    checkExpr(expr);
    return requireType(expr, expectedType, diagID, args...);
  }

  // Declarations.

  void checkVariable(VarDecl &decl) {
    const Type *type = checkExpr(*decl.init);
    if (decl.isInvalid) {
      type = &errorType;
    } else if (decl.typeName) {
      type = getNamedType(*decl.typeName);
      requireType(*decl.init, type, DiagID::InitializerType, decl.id.name);
    } else if (type->isNil()) {
      diagnostics.report(DiagID::NilNeedsType, decl.init->range, decl.id.name);
      type = &errorType;
    }
    decl.type = type;
  }

  void checkSignature(FunctionDecl &decl) {
    for (VarDecl *param : decl.params)
      param->type = param->isInvalid ? &errorType : getNamedType(*param->typeName);
    if (decl.resultTypeName)
      decl.resultType = getNamedType(*decl.resultTypeName);
    // A missing result type is reported at the body. The error type prevents cascading diagnostics
    // at calls, including earlier ones.
    if (decl.isInvalid || (!decl.resultTypeName && decl.body && findNonVoidResult(*decl.body)))
      decl.resultType = &errorType;
    if (decl.builtinID && !decl.isInvalid && !hasBuiltinSignature(*decl.builtinID, decl)) {
      diagnostics.report(DiagID::PrimitiveSignature, decl.range, decl.id.name,
                         formatBuiltinSignature(*decl.builtinID));
      decl.isInvalid = true;
    }
  }

  void checkBody(FunctionDecl &decl) {
    size_t errorCountBefore = diagnostics.getUncompilableErrorCount();
    checkExpr(*decl.body);
    if (decl.isInvalid)
      return;
    if (decl.resultTypeName) {
      if (Diagnostic *error = requireType(*decl.body, decl.resultType, DiagID::ResultType,
                                          formatFunctionName(decl)))
        error->addNote(DiagID::ResultDeclaredHere, decl.resultTypeName->range);
    } else if (!isAssignable(decl.body->type, &voidType)) {
      reportMissingResultType(decl, *decl.body);
    } else if (decl.resultType->isError() &&
               diagnostics.getUncompilableErrorCount() == errorCountBefore) {
      // `checkSignature` assigned the error type to calls of `decl`, which masks the type of a
      // recursive body.
      reportMaskedResultType(decl);
    }
  }

  [[gnu::noinline]] void reportMaskedResultType(FunctionDecl &decl) {
    const Expr &result = *findNonVoidResult(*decl.body);
    if (!result.type->isError()) {
      reportMissingResultType(decl, result);
    } else if (isa<NegateExpr, BinaryExpr>(result)) {
      IntExpr operatorResult(result.range, 0);
      operatorResult.type = &intType;
      reportMissingResultType(decl, operatorResult);
    }
    // Any other `result` has the error type only through an invalid type name, which is reported.
  }

  [[gnu::noinline]] void reportMissingResultType(FunctionDecl &decl, const Expr &result) {
    Diagnostic &error =
        *reportMismatch(result, &voidType, DiagID::MissingResultType, describeFunction(decl));
    error.addNote(DiagID::AddResultType, {decl.paramsEnd, decl.paramsEnd},
                  formatFunctionName(decl));
    if (llvm::StringRef name = typeNames.findName(result.type); !error.fixIt && !name.empty())
      error.addInsertion(decl.paramsEnd, ": " + name.str());
    decl.resultType = &errorType;
  }

  /// Declares the methods among `members`, checks and declares each attribute in order, then checks
  /// the method bodies.
  void checkMembers(llvm::ArrayRef<Decl *> members) {
    for (const Decl *member : members)
      if (isa<FunctionDecl>(member))
        classes.declareMember(*member);
    for (Decl *member : members) {
      if (auto *attribute = dyn_cast<VarDecl>(member)) {
        checkVariable(*attribute);
        attribute->initializer->resultType = attribute->type;
        classes.declareMember(*attribute);
      }
    }
    for (Decl *member : members)
      if (auto *method = dyn_cast<FunctionDecl>(member))
        checkBody(*method);
  }

  [[gnu::noinline]] void checkClasses(llvm::ArrayRef<Decl *> group) {
    std::vector<const TypeDecl *> classDecls;
    std::vector<Decl *> members;
    for (const TypeDecl *decl : llvm::map_range(group, llvm::CastTo<TypeDecl>)) {
      if (!decl->constructor)
        continue;
      classDecls.push_back(decl);
      llvm::append_range(members, decl->members);
      for (FunctionDecl *method : decl->constructor->declaringClass->methods) {
        method->self->type = decl->type;
        checkSignature(*method);
      }
    }
    classes.checkClasses(classDecls);
    if (dialect != Dialect::Epita) {
      checkMembers(members);
      return;
    }
    // Each run of adjacent attributes or methods is declared separately.
    for (const TypeDecl *decl : classDecls) {
      for (llvm::ArrayRef<Decl *> remaining = decl->members; !remaining.empty();) {
        llvm::ArrayRef<Decl *> run = remaining.take_while(
            [&](const Decl *member) { return member->kind == remaining.front()->kind; });
        checkMembers(run);
        remaining = remaining.drop_front(run.size());
      }
    }
  }

  void checkGroup(llvm::ArrayRef<Decl *> group) {
    switch (group.front()->kind) {
    case DeclKind::Var: checkVariable(*cast<VarDecl>(group.front())); break;
    case DeclKind::Import: llvm_unreachable("the binder expands imports");
    case DeclKind::Type:
      types.declareGroup(group);
      // The binding of a name with a `uniqueSuffix` depends on imports, so no fix-it may use it.
      for (const Decl *decl : group)
        typeNames.declareName(decl->id.getText(),
                              decl->uniqueSuffix == 0 ? cast<TypeDecl>(decl)->type : &errorType);
      checkClasses(group);
      break;
    case DeclKind::Function:
      for (Decl *decl : group)
        checkSignature(*cast<FunctionDecl>(decl));
      for (Decl *decl : group)
        if (auto *function = cast<FunctionDecl>(decl); function->body)
          checkBody(*function);
      break;
    }
  }

  const Type *visitLet(LetExpr &expr) override {
    size_t checkpoint = typeNames.getCheckpoint();
    for (llvm::ArrayRef<Decl *> remainingDecls = expr.decls; !remainingDecls.empty();)
      checkGroup(takeGroup(remainingDecls));
    checkExpr(*expr.body);
    typeNames.restoreCheckpoint(checkpoint);
    return expr.body->type;
  }

  // Literals, lvalues, aggregates and calls.

  const Type *visitError(ErrorExpr &) override { return &errorType; }
  const Type *visitNil(NilExpr &) override { return &nilType; }
  const Type *visitInt(IntExpr &) override { return &intType; }
  const Type *visitString(StringExpr &) override { return &stringType; }

  const Type *visitVar(VarExpr &expr) override {
    if (expr.function)
      return checkFunctionValue(expr, diagnostics);
    if (!expr.decl || (expr.self && !classes.requireDeclaredMember(*expr.decl, expr.range)))
      return &errorType;
    return expr.decl->type;
  }

  const Type *visitFunction(FunctionExpr &expr) override {
    checkSignature(*expr.decl);
    checkBody(*expr.decl);
    return getFunctionValueType(*expr.decl);
  }

  const Type *visitNew(NewExpr &expr) override {
    const auto *type = getConstructedType<ClassType>(expr.typeName, DiagID::NotAClass);
    return type ? type : &errorType;
  }

  /// If `expr` is a variable, adds a note at its declaration to `error`.
  static void addVariableNote(Diagnostic &error, const Expr &expr) {
    if (const auto *use = dyn_cast<VarExpr>(&expr);
        use && use->decl && use->decl->role != VarDecl::Role::Self)
      error.addNote(DiagID::DeclaredHere, use->decl->id.range, use->name);
  }

  enum class Access : uint8_t { Read, Write, Call };

  const Type *visitField(FieldExpr &expr) override {
    checkExpr(*expr.record);
    return resolveField(expr, Access::Read);
  }

  const Type *resolveAttribute(FieldExpr &expr, const ClassType &type, Access access) {
    VarDecl *attribute = classes.findAttribute(type, expr.field.name);
    if (!attribute) {
      classes.reportUnknownMember(type, expr.field, access == Access::Call);
      return &errorType;
    }
    expr.attribute = attribute;
    (access == Access::Write ? attribute->isAssigned : attribute->isUsed) = true;
    return classes.requireDeclaredMember(*attribute, expr.field.range) ? attribute->type
                                                                       : &errorType;
  }

  /// Returns the type of `expr`, whose record or object is type-checked.
  [[gnu::noinline]] const Type *resolveField(FieldExpr &expr, Access access) {
    const Type *baseType = expr.record->type;
    if (const auto *classType = dyn_cast<ClassType>(baseType))
      return resolveAttribute(expr, *classType, access);
    if (const auto *record = dyn_cast<RecordType>(baseType)) {
      if (std::optional<unsigned> index = types.findField(*record, expr.field.name)) {
        expr.index = *index;
        return record->fields[*index].type;
      }
      types.reportUnknownField(*record, expr.field);
    } else if (!baseType->isError()) {
      Diagnostic &error = diagnostics.report(DiagID::NotARecord, expr.record->range,
                                             formatType(baseType), expr.field.name);
      const bool isSizeField = llvm::is_contained({"length", "len", "size"}, expr.field.getText());
      if (isSizeField && baseType->isString())
        error.addNote(DiagID::UseSize, expr.field.range);
      else if (isSizeField && isa<ArrayType>(baseType) && dialect != Dialect::Epita)
        error.addNote(DiagID::UseLength, expr.field.range);
      else
        addVariableNote(error, *expr.record);
    }
    return &errorType;
  }

  const Type *visitIndex(IndexExpr &expr) override {
    const Type *baseType = checkExpr(*expr.array);
    checkExprWithType(*expr.index, &intType, DiagID::IndexType);
    if (const auto *array = dyn_cast<ArrayType>(baseType))
      return array->element;
    if (!baseType->isError()) {
      Diagnostic &error =
          diagnostics.report(DiagID::NotAnArray, expr.array->range, formatType(baseType));
      if (baseType->isString())
        error.addNote(DiagID::IndexingString, error.range);
      else
        addVariableNote(error, *expr.array);
    }
    return &errorType;
  }

  const Type *visitAssign(AssignExpr &expr) override {
    const auto *variable = dyn_cast<VarExpr>(expr.target);
    if (variable && !checkAssignable(*variable)) {
      checkExpr(*expr.value);
      return &voidType;
    }
    const Type *expectedType = checkAssignmentTarget(*expr.target);
    if (Diagnostic *error = checkExprWithType(*expr.value, expectedType, DiagID::AssignmentType))
      addVariableNote(*error, *expr.target);
    return &voidType;
  }

  const Type *checkAssignmentTarget(Expr &target) {
    auto *field = dyn_cast<FieldExpr>(&target);
    if (!field || field->containsErrors)
      return checkExpr(target);
    checkExpr(*field->record);
    return setType(target, resolveField(*field, Access::Write));
  }

  /// Reports `target` and returns false if it is read-only.
  [[gnu::noinline]] bool checkAssignable(const VarExpr &target) {
    if (target.function && !target.function->isInvalid) {
      Diagnostic &error = diagnostics.report(DiagID::FunctionAsVariable, target.range, target.name);
      if (target.function->range.begin.isValid())
        error.addNote(DiagID::DeclaredHere, target.function->id.range, target.name);
    } else if (target.decl && target.decl->role == VarDecl::Role::LoopIndex) {
      addVariableNote(
          diagnostics.report(DiagID::AssignmentToLoopVariable, target.range, target.name), target);
    } else if (target.decl && target.decl->role == VarDecl::Role::Self) {
      diagnostics.report(DiagID::AssignmentToSelf, target.range);
    } else {
      return true;
    }
    return false;
  }

  /// Returns the type that `name` denotes if it is an `ExpectedType`. Otherwise returns null, and
  /// reports `diagID` unless it is the error type.
  template <class ExpectedType>
  const ExpectedType *getConstructedType(const TypeName &name, DiagID diagID) {
    const Type *type = getNamedType(name);
    if (!isa<ExpectedType>(type) && !type->isError()) {
      Diagnostic &error = diagnostics.report(diagID, name.range, name.name);
      if (name.decl->range.begin.isValid())
        error.addNote(DiagID::DeclaredHere, name.decl->id.range, name.name);
    }
    return dyn_cast<ExpectedType>(type);
  }

  const Type *visitRecord(RecordExpr &expr) override {
    const auto *record = getConstructedType<RecordType>(expr.typeName, DiagID::NotARecordType);
    for (const FieldInit &init : expr.fields) {
      checkExpr(*init.value);
      std::optional<unsigned> index =
          record ? types.findField(*record, init.id.name) : std::nullopt;
      if (!index)
        continue;
      const RecordField &field = record->fields[*index];
      if (Diagnostic *error = requireType(*init.value, field.type, DiagID::FieldType, init.id.name))
        error->addNote(DiagID::DeclaredHere, field.id.range, field.id.name);
    }
    if (!record)
      return &errorType;
    types.checkFieldNames(expr, *record);
    return record;
  }

  const Type *visitArray(ArrayExpr &expr) override {
    const auto *array = getConstructedType<ArrayType>(expr.typeName, DiagID::NotAnArrayType);
    checkExprWithType(*expr.size, &intType, DiagID::SizeType);
    checkExprWithType(*expr.init, array ? array->element : &errorType, DiagID::ElementType,
                      expr.typeName.name);
    return array ? array : &errorType;
  }

  /// Sets `call.callee` if `member`, its target, names a method. Returns the type of `member`.
  const Type *checkMemberCallee(CallExpr &call, FieldExpr &member) {
    const auto *type = dyn_cast<ClassType>(checkExpr(*member.record));
    FunctionDecl *method = type ? classes.findMethod(*type, member.field.name) : nullptr;
    if (!method)
      return resolveField(member, Access::Call);
    if (!classes.requireDeclaredMember(*method, member.field.range))
      return &errorType;
    method->isUsed = true;
    call.callee = method;
    return getFunctionValueType(*method);
  }

  const Type *visitCall(CallExpr &expr) override {
    if (auto *member = llvm::dyn_cast_if_present<FieldExpr>(expr.target))
      setType(*member, checkMemberCallee(expr, *member));
    else if (expr.target)
      checkExpr(*expr.target);
    for (Expr *arg : expr.args)
      checkExpr(*arg);
    if (expr.target && !expr.callee)
      return checkIndirectCall(expr, diagnostics);
    if (!expr.callee || expr.callee->isInvalid)
      return &errorType;
    checkCallArguments(expr, dialect, diagnostics);
    return expr.callee->resultType;
  }

  // Operators.

  const Type *visitNegate(NegateExpr &expr) override {
    return checkExprWithType(*expr.operand, &intType, DiagID::OperandType, "-") ? &errorType
                                                                                : &intType;
  }

  const Type *visitBinary(BinaryExpr &expr) override {
    checkExpr(*expr.left);
    checkExpr(*expr.right);
    if (expr.left->type->isInt() && expr.right->type->isInt() && expr.op != BinaryOp::Div)
      return &intType;
    return isComparison(expr.op) ? checkComparison(expr) : checkArithmetic(expr);
  }

  [[gnu::noinline]] const Type *checkArithmetic(const BinaryExpr &expr) {
    const Type *leftType = expr.left->type;
    const Type *rightType = expr.right->type;
    if (expr.op == BinaryOp::Add && (leftType->isString() || rightType->isString()) &&
        isAssignable(leftType, &stringType) && isAssignable(rightType, &stringType)) {
      if (!leftType->isError() || !isa<BinaryExpr>(expr.left)) // Once per chain of `+`.
        diagnostics.report(DiagID::StringAddition, expr.getOperatorRange());
      return &errorType;
    }
    for (const Expr *operand : {expr.left, expr.right})
      if (Diagnostic *error =
              requireType(*operand, &intType, DiagID::OperandType, getSpelling(expr.op))) {
        if (expr.op == BinaryOp::Add && operand->type->isString())
          error->addNote(DiagID::PrintsWithFormat, expr.getOperatorRange());
        return &errorType;
      }
    if (leftType->isError() || rightType->isError())
      return &errorType;
    const auto *divisor = dyn_cast<IntExpr>(expr.right);
    if (expr.op == BinaryOp::Div && divisor && divisor->value == 0)
      diagnostics.report(DiagID::DivisionByZero, {expr.opLoc, divisor->range.end});
    return &intType;
  }

  [[gnu::noinline]] const Type *checkComparison(const BinaryExpr &expr) {
    const Type *leftType = expr.left->type;
    const Type *rightType = expr.right->type;
    if (leftType->isError() || rightType->isError())
      return &errorType;
    if (!isAssignable(leftType, rightType) && !isAssignable(rightType, leftType))
      reportTypeConflict(diagnostics, DiagID::ComparisonTypes, expr.range, leftType, rightType);
    else if (leftType->isNil() && rightType->isNil())
      diagnostics.report(DiagID::NilComparison, expr.range);
    else if (leftType->isFunction())
      diagnostics.report(DiagID::FunctionComparison, expr.range);
    else if (dialect == Dialect::Epita && leftType != rightType && isa<ClassType>(leftType) &&
             isa<ClassType>(rightType))
      reportTypeConflict(diagnostics, DiagID::EpitaClassComparison, expr.range, leftType,
                         rightType);
    else if (expr.op == BinaryOp::Eq || expr.op == BinaryOp::Ne || leftType->isString())
      return &intType;
    else
      diagnostics.report(DiagID::UnorderedType, expr.range, getSpelling(expr.op),
                         formatType(leftType));
    return &errorType;
  }

  // Control flow.

  void warnIfUnusedComparison(const Expr &expr) {
    if (!expr.type->isInt())
      return;
    const Expr &resultExpr = getResultExpr(expr);
    if (const auto *ifExpr = dyn_cast<IfExpr>(&resultExpr)) {
      warnIfUnusedComparison(*ifExpr->thenExpr);
      warnIfUnusedComparison(*ifExpr->elseExpr);
    } else if (const BinaryExpr *equality = getMistypedAssignment(resultExpr)) {
      diagnostics.report(DiagID::DroppedComparison, equality->getOperatorRange())
          .addReplacement(equality->getOperatorRange(), ":=");
    }
  }

  const Type *visitSeq(SeqExpr &expr) override {
    const Type *type = &voidType;
    for (Expr *element : expr.exprs) {
      type = checkExpr(*element);
      if (element != expr.exprs.back()) {
        warnIfUnusedComparison(*element);
        checkDiscardedValue(*element, diagnostics);
      }
    }
    if (expr.exprs.size() > 1)
      warnIfMisleadingIndentation(expr, diagnostics);
    return type;
  }

  const Type *visitIf(IfExpr &expr) override {
    checkExprWithType(*expr.condition, &intType, DiagID::ConditionType, "if");
    const Type *thenType = checkExpr(*expr.thenExpr);
    if (!expr.elseExpr)
      return requireType(*expr.thenExpr, &voidType, DiagID::IfWithoutElse) || thenType->isError()
                 ? &errorType
                 : &voidType;
    const Type *elseType = checkExpr(*expr.elseExpr);
    if (thenType->isError() || elseType->isError()) {
      const Type *knownType = thenType->isError() ? elseType : thenType;
      return knownType->isNil() ? &errorType : knownType;
    }
    if (isAssignable(thenType, elseType))
      return elseType;
    if (isAssignable(elseType, thenType))
      return thenType;
    if (isa<ClassType>(thenType) && isa<ClassType>(elseType))
      return &cast<ClassType>(thenType)->findCommonAncestor(*cast<ClassType>(elseType));
    reportBranchMismatch(*expr.thenExpr, *expr.elseExpr);
    return &errorType;
  }

  [[gnu::noinline]] void reportBranchMismatch(const Expr &thenExpr, const Expr &elseExpr) {
    for (auto [branch, otherBranch] :
         {std::pair(&thenExpr, &elseExpr), std::pair(&elseExpr, &thenExpr)}) {
      if (otherBranch->type->isVoid() && getMistypedAssignment(getResultExpr(*branch))) {
        reportMismatch(*branch, &voidType, DiagID::ComparisonAsStatement);
        return;
      }
    }
    reportTypeConflict(diagnostics, DiagID::ArmTypes, getResultExpr(elseExpr).range, thenExpr.type,
                       elseExpr.type)
        .addNote(DiagID::OtherArm, getResultExpr(thenExpr).range, formatType(thenExpr.type));
  }

  const Type *checkLoopBody(Expr &body) {
    checkExpr(body);
    requireType(body, &voidType, DiagID::LoopBodyType);
    return &voidType;
  }

  const Type *visitWhile(WhileExpr &expr) override {
    checkExprWithType(*expr.condition, &intType, DiagID::ConditionType, "while");
    return checkLoopBody(*expr.body);
  }

  const Type *visitFor(ForExpr &expr) override {
    checkExprWithType(*expr.low, &intType, DiagID::BoundType);
    checkExprWithType(*expr.high, &intType, DiagID::BoundType);
    expr.var->type = &intType;
    return checkLoopBody(*expr.body);
  }

  const Type *visitBreak(BreakExpr &expr) override { return expr.loop ? &voidType : &errorType; }

  Diagnostics &diagnostics;
  Dialect dialect;
  TypeTable types;
  ClassChecker classes;
  TypeNameTable typeNames;
  bool hasAssignedErrorType = false;
};

} // namespace

void checkTypes(Program &program, Diagnostics &diagnostics) {
  TypeChecker checker(program, diagnostics);
  checker.checkProgram(*program.main->body);
  if (checker.hasErrorTypes() && diagnostics.getUncompilableErrorCount() == 0)
    llvm::reportFatalInternalError("an expression has the error type, but no error was reported");
}

void requireIntResult(const Program &program, Diagnostics &diagnostics) {
  const Expr &body = *program.main->body;
  if (diagnostics.getUncompilableErrorCount() == 0 && !body.type->isInt())
    diagnostics.report(DiagID::EvaluatedNonInt, body.range, body.type->getSpelling());
}

} // namespace dtiger

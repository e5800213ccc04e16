// Resolves names to declarations in one traversal. All names of a group are declared before any of
// its members is visited, so the members may be mutually recursive; a variable is declared only
// after its initializer. Imports are expanded during the traversal, because whether an import is a
// new instance depends on the names in scope.
#include "Builtins.h"
#include "ImportInstances.h"
#include "SymbolTable.h"
#include "TypeMismatch.h"
#include "TypeResolver.h"
#include "UndeclaredNameReporter.h"

#include "dtiger/ast/Visitor.h"
#include "dtiger/ast/Walk.h"
#include "dtiger/sema/Sema.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dtiger {
namespace {

using llvm::cast;
using llvm::dyn_cast;

/// Detects duplicate names in a list. Entries record the index of their list, so starting a new
/// list takes constant time.
class DuplicateChecker {
public:
  DuplicateChecker(const SymbolInterner &symbols, Diagnostics &diagnostics)
      : firstOccurrences(symbols.size()), diagnostics(diagnostics) {}

  void beginList() { ++listIndex; }

  /// Returns whether `id` already occurred in the current list; if so, reports `diagID` unless
  /// `containsErrors`.
  bool checkDuplicate(const Identifier &id, DiagID diagID, bool containsErrors) {
    auto &[lastListIndex, firstRange] = firstOccurrences[id.name.getIndex()];
    if (std::exchange(lastListIndex, listIndex) != listIndex) {
      firstRange = id.range;
      return false;
    }
    if (!containsErrors && !id.getText().empty())
      diagnostics.report(diagID, id.range, id.name)
          .addNote(DiagID::FirstOccurrence, firstRange, id.name);
    return true;
  }

private:
  std::vector<std::pair<unsigned, SourceRange>> firstOccurrences;
  unsigned listIndex = 0;
  Diagnostics &diagnostics;
};

class Binder final : public Visitor<> {
public:
  Binder(Program &program, llvm::ArrayRef<Decl *> builtins, ClassType &objectClass, Dialect dialect,
         Diagnostics &diagnostics, bool isRestricted)
      : program(program), diagnostics(diagnostics), dialect(dialect), isRestricted(isRestricted),
        objectClass(objectClass), typeResolver(program, objectClass),
        symbolTable(program.symbols, dialect), imports(program, symbolTable, dialect),
        duplicateChecker(program.symbols, diagnostics),
        undeclaredNameReporter(symbolTable, program.recoveryInfo, diagnostics) {
    for (Decl *decl : builtins)
      symbolTable.addDecl(*decl);
  }

  void bindProgram() {
    bindFunction(*program.main);
    // A use may precede the signature in a group, so the types are resolved last.
    for (FunctionDecl *function : functionsWithType)
      if (!function->type)
        function->type = typeResolver.resolveSignature(*function);
  }

private:
  void bindFunction(FunctionDecl &decl) {
    program.functions.push_back(&decl);
    llvm::SaveAndRestore functionScope(currentFunction, &decl);
    llvm::SaveAndRestore outerLoopScope(outerFunctionLoop,
                                        currentLoop ? currentLoop : outerFunctionLoop);
    llvm::SaveAndRestore loopScope(currentLoop, static_cast<const Expr *>(nullptr));
    size_t checkpoint = symbolTable.getCheckpoint();
    if (decl.self) {
      if (dialect == Dialect::Epita)
        shadowedBySelf[decl.self] = findVisibleEntry(DeclKind::Var, decl.self->id.name).decl;
      declareVariable(*decl.self);
    }
    for (VarDecl *param : decl.params)
      declareVariable(*param);
    if (decl.body)
      visit(*decl.body);
    symbolTable.restoreCheckpoint(checkpoint);
  }

  SymbolTable::Entry findVisibleEntry(DeclKind kind, Symbol name) const {
    SymbolTable::Entry entry = symbolTable.getEntry(symbolTable.getSlot(kind, name));
    // Under -std=epita, `self` is not visible in the functions inside its method.
    if (auto shadowed = shadowedBySelf.find(entry.decl);
        shadowed != shadowedBySelf.end() && entry.decl != currentFunction->self)
      entry.decl = shadowed->second;
    return entry;
  }

  /// The result has a null `decl` if `use` is undeclared, which is reported unless
  /// `containsErrors`.
  SymbolTable::Entry lookupName(DeclKind kind, Identifier use, bool containsErrors) {
    imports.recordUse(symbolTable.getSlot(kind, use.name));
    SymbolTable::Entry entry = findVisibleEntry(kind, use.name);
    if (const auto *function = llvm::dyn_cast_if_present<FunctionDecl>(entry.decl);
        isRestricted && function && isFileBuiltin(*function))
      diagnostics.report(DiagID::RestrictedFileFunction, use.range, use.name);
    if (!entry.decl && !containsErrors)
      undeclaredNameReporter.reportUndeclaredName(kind, use, openDeclLists, *currentFunction);
    return entry;
  }

  void bindTypeName(TypeName *name, bool containsErrors) {
    if (!name)
      return;
    name->decl =
        llvm::cast_if_present<TypeDecl>(lookupName(DeclKind::Type, *name, containsErrors).decl);
    if (name->decl && name->decl->type == &objectClass && program.classes.empty())
      addObjectClass(name->range);
  }

  /// Adds `Object` to the program, as if `main` declared it at `firstUse`.
  void addObjectClass(SourceRange firstUse) {
    program.classes.push_back(&objectClass);
    objectClass.discriminator = getNextDiscriminator(*program.main, objectClass.id.name);
    FunctionDecl &constructor = *objectClass.constructor;
    constructor.range = constructor.id.range = constructor.body->range = firstUse;
    constructor.parent = program.main;
    constructor.depth = 1;
    program.functions.push_back(&constructor);
  }

  unsigned getNextDiscriminator(const FunctionDecl &parent, Symbol name) {
    return ++discriminators[{&parent, name.getIndex()}];
  }

  void bindTypeExpr(TypeExpr *expr, bool containsErrors) {
    if (!expr)
      return;
    bindTypeName(expr->name, containsErrors);
    for (TypeExpr *param : expr->params)
      bindTypeExpr(param, containsErrors);
    bindTypeExpr(expr->result, containsErrors);
  }

  void bindVarExpr(VarExpr &expr, SymbolTable::Entry entry, bool isRead) {
    expr.decl = llvm::dyn_cast_if_present<VarDecl>(entry.decl);
    expr.function = llvm::dyn_cast_if_present<FunctionDecl>(entry.decl);
    expr.self = entry.self;
    if (expr.function)
      functionsWithType.push_back(expr.function);
    if (entry.decl && isRead && entry.decl != currentFunction)
      entry.decl->isUsed = true;
    if (expr.decl && !isRead)
      expr.decl->isAssigned = true;
  }

  void bindVarExpr(VarExpr &expr, bool isRead) {
    bindVarExpr(expr, lookupName(DeclKind::Var, {expr.name, expr.range}, expr.containsErrors),
                isRead);
  }

  void declareVariable(VarDecl &decl) {
    decl.owner = currentFunction;
    symbolTable.addDecl(decl);
  }

  void declareGroup(llvm::ArrayRef<Decl *> group, DiagID duplicateDiagID) {
    duplicateChecker.beginList();
    for (Decl *decl : group) {
      decl->isInvalid |= duplicateChecker.checkDuplicate(
          decl->id, duplicateDiagID, decl->isInvalid || program.recoveryInfo.hasRepairedScopes);
      symbolTable.addDecl(*decl);
    }
  }

  void bindVariable(VarDecl &decl) {
    bindTypeName(decl.typeName, decl.isInvalid);
    visit(*decl.init);
    declareVariable(decl);
  }

  void bindType(TypeDecl &decl) {
    const bool containsErrors = decl.isInvalid;
    bindTypeName(decl.target, containsErrors);
    bindTypeExpr(decl.arrow, containsErrors);
    if (decl.constructor && program.classes.empty()) // An invalid superclass becomes `Object`.
      addObjectClass(decl.id.range);
    duplicateChecker.beginList();
    for (FieldDecl &field : decl.fields) {
      bindTypeName(&field.typeName, containsErrors);
      decl.isInvalid |=
          duplicateChecker.checkDuplicate(field.id, DiagID::DuplicateField, containsErrors);
    }
  }

  void bindTypeGroup(llvm::ArrayRef<Decl *> group) {
    declareGroup(group, DiagID::DuplicateType);
    for (Decl *decl : group)
      bindType(*cast<TypeDecl>(decl));
    size_t classCount = program.classes.size();
    typeResolver.resolveGroup(group);
    for (const ClassType *type : llvm::drop_begin(program.classes, classCount))
      symbolTable.addClass(*type);
    for (Decl *decl : group)
      if (const auto *typeDecl = cast<TypeDecl>(decl); typeDecl->constructor)
        bindMembers(*typeDecl);
  }

  void bindMembers(const TypeDecl &decl) {
    auto &type = const_cast<ClassType &>(*decl.constructor->declaringClass);
    type.discriminator = getNextDiscriminator(*currentFunction, decl.id.name);
    for (VarDecl *attribute : type.attributes) {
      attribute->owner = currentFunction;
      bindTypeName(attribute->typeName, attribute->isInvalid);
    }
    forEachDeclaredFunction(decl, [&](FunctionDecl &function) {
      bindSignature(function);
      if (function.self) {
        functionsWithType.push_back(&function);
        function.discriminator += function.id.name == decl.constructor->id.name;
      }
      const bool seesAttributes = function.self && dialect != Dialect::Epita;
      if (seesAttributes)
        symbolTable.enterAttributeScope(function);
      bindFunction(function);
      if (seesAttributes)
        symbolTable.exitAttributeScope();
    });
  }

  void bindSignature(FunctionDecl &decl) {
    decl.parent = currentFunction;
    decl.depth = currentFunction->depth + 1;
    if (decl.isPrimitive())
      decl.builtinID = findBuiltinFunction(decl.id.getText());
    else if (!decl.declaringClass)
      decl.discriminator = getNextDiscriminator(*currentFunction, decl.id.name);
    if (isRestricted && decl.isPrimitive() && !decl.builtinID)
      diagnostics.report(DiagID::RestrictedPrimitive, decl.id.range, decl.id.name);
    duplicateChecker.beginList();
    for (VarDecl *param : decl.params) {
      bindTypeName(param->typeName, decl.isInvalid);
      param->isInvalid =
          duplicateChecker.checkDuplicate(param->id, DiagID::DuplicateParameter, decl.isInvalid) ||
          decl.isInvalid;
    }
    bindTypeName(decl.resultTypeName, decl.isInvalid);
  }

  void bindImport(const ImportDecl &import) {
    if (imports.tryShareInstance(import))
      return;
    bindDeclarations(imports.beginInstance(import), /*hasImports=*/true);
    imports.endInstance(import);
  }

  /// `hasImports` is true if `decls` belong to a list started with `imports.beginDeclList`.
  void bindDeclarations(llvm::ArrayRef<Decl *> decls, bool hasImports) {
    while (!decls.empty()) {
      llvm::ArrayRef<Decl *> group = takeGroup(decls);
      openDeclLists.push_back({group, decls});
      bindGroup(group);
      openDeclLists.pop_back();
      if (hasImports && !llvm::isa<ImportDecl>(group.front()))
        imports.addGroup(group);
    }
  }

  void bindGroup(llvm::ArrayRef<Decl *> group) {
    switch (group.front()->kind) {
    case DeclKind::Var: bindVariable(*cast<VarDecl>(group.front())); break;
    case DeclKind::Import: bindImport(*cast<ImportDecl>(group.front())); break;
    case DeclKind::Type: bindTypeGroup(group); break;
    case DeclKind::Function:
      declareGroup(group, DiagID::DuplicateFunction);
      for (Decl *decl : group) {
        bindSignature(*cast<FunctionDecl>(decl));
        bindFunction(*cast<FunctionDecl>(decl));
      }
      break;
    }
  }

  void visitLoopBody(const Expr &expr, Expr &body) {
    llvm::SaveAndRestore loopScope(currentLoop, &expr);
    visit(body);
  }

  void visitError(ErrorExpr &) override {}
  void visitNil(NilExpr &) override {}
  void visitInt(IntExpr &) override {}
  void visitString(StringExpr &) override {}
  void visitField(FieldExpr &expr) override { visit(*expr.record); }
  void visitNegate(NegateExpr &expr) override { visit(*expr.operand); }

  void visitVar(VarExpr &expr) override { bindVarExpr(expr, /*isRead=*/true); }
  void visitNew(NewExpr &expr) override { bindTypeName(&expr.typeName, expr.containsErrors); }

  void visitFunction(FunctionExpr &expr) override {
    functionsWithType.push_back(expr.decl);
    bindSignature(*expr.decl);
    bindFunction(*expr.decl);
  }

  void visitIndex(IndexExpr &expr) override {
    visit(*expr.array);
    visit(*expr.index);
  }

  void bindCalleeName(CallExpr &expr) {
    SymbolTable::Entry entry = lookupName(DeclKind::Function, expr.id, expr.containsErrors);
    if (llvm::isa_and_present<VarDecl>(entry.decl)) {
      auto *target = program.arena.create<VarExpr>(expr.id);
      target->containsErrors = expr.containsErrors;
      bindVarExpr(*target, entry, /*isRead=*/true);
      expr.target = target;
    } else if (entry.decl) {
      expr.callee = cast<FunctionDecl>(entry.decl);
      expr.callee->isUsed |= expr.callee != currentFunction;
    }
  }

  void visitCall(CallExpr &expr) override {
    if (expr.target)
      visit(*expr.target);
    else
      bindCalleeName(expr);
    for (Expr *arg : expr.args)
      visit(*arg);
  }

  void visitBinary(BinaryExpr &expr) override {
    visit(*expr.left);
    visit(*expr.right);
  }

  void visitRecord(RecordExpr &expr) override {
    bindTypeName(&expr.typeName, expr.containsErrors);
    for (const FieldInit &field : expr.fields)
      visit(*field.value);
  }

  void visitArray(ArrayExpr &expr) override {
    bindTypeName(&expr.typeName, expr.containsErrors);
    visit(*expr.size);
    visit(*expr.init);
  }

  void visitAssign(AssignExpr &expr) override {
    if (auto *target = dyn_cast<VarExpr>(expr.target))
      bindVarExpr(*target, /*isRead=*/false);
    else
      visit(*expr.target);
    visit(*expr.value);
  }

  void visitSeq(SeqExpr &expr) override {
    for (Expr *element : expr.exprs)
      visit(*element);
  }

  void visitIf(IfExpr &expr) override {
    visit(*expr.condition);
    visit(*expr.thenExpr);
    if (expr.elseExpr)
      visit(*expr.elseExpr);
  }

  void visitWhile(WhileExpr &expr) override {
    visit(*expr.condition);
    visitLoopBody(expr, *expr.body);
  }

  void visitFor(ForExpr &expr) override {
    visit(*expr.low);
    visit(*expr.high);
    size_t checkpoint = symbolTable.getCheckpoint();
    declareVariable(*expr.var);
    visitLoopBody(expr, *expr.body);
    symbolTable.restoreCheckpoint(checkpoint);
  }

  void visitBreak(BreakExpr &expr) override {
    expr.loop = currentLoop;
    if (currentLoop || expr.containsErrors || program.recoveryInfo.hasRepairedScopes)
      return;
    Diagnostic &error = diagnostics.report(DiagID::BreakOutsideLoop, expr.range);
    if (outerFunctionLoop)
      error.addNote(DiagID::BreakInNestedFunction, currentFunction->id.range,
                    describeFunction(*currentFunction));
  }

  void visitLet(LetExpr &expr) override {
    size_t checkpoint = symbolTable.getCheckpoint();
    bool hasImports = llvm::any_of(expr.decls, llvm::IsaPred<ImportDecl>);
    if (hasImports)
      imports.beginDeclList();
    bindDeclarations(expr.decls, hasImports);
    visit(*expr.body);
    if (hasImports)
      expr.decls = imports.endDeclList();
    symbolTable.restoreCheckpoint(checkpoint);
  }

  Program &program;
  Diagnostics &diagnostics;
  Dialect dialect;
  bool isRestricted;
  ClassType &objectClass;
  TypeResolver typeResolver;
  SymbolTable symbolTable;
  ImportInstances imports;
  DuplicateChecker duplicateChecker;
  UndeclaredNameReporter undeclaredNameReporter;
  std::vector<OpenDeclList> openDeclLists;
  std::vector<FunctionDecl *> functionsWithType; ///< May contain duplicates.
  /// -std=epita only. For each `self`, the variable of that name around its class, or null.
  llvm::DenseMap<const Decl *, Decl *> shadowedBySelf;
  /// The number of functions and classes declared so far, keyed by parent function and symbol
  /// index.
  llvm::DenseMap<std::pair<const FunctionDecl *, uint32_t>, unsigned> discriminators;
  FunctionDecl *currentFunction = nullptr;
  const Expr *currentLoop = nullptr;
  const Expr *outerFunctionLoop = nullptr;
};

} // namespace

void bindNames(Program &program, Dialect dialect, Diagnostics &diagnostics, bool isRestricted) {
  std::vector<Decl *> builtins = declareBuiltins(program);
  auto [objectDecl, objectClass] = declareObjectClass(program);
  builtins.push_back(objectDecl);
  Binder(program, builtins, *objectClass, dialect, diagnostics, isRestricted).bindProgram();
}

} // namespace dtiger

// The grammar's semantic actions: AST nodes, declaration groups, and the implicit `main`.
#include "ASTBuilder.h"

#include "Automaton.h"
#include "Literals.h"

#include "dtiger/ast/Walk.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dtiger {
namespace {

/// Returns the last function named `_main` in `decls` or in the files that they import, or null.
const Decl *findEntryPoint(llvm::ArrayRef<Decl *> decls) {
  for (const Decl *decl : llvm::reverse(decls)) {
    if (llvm::isa<FunctionDecl>(decl) && decl->id.getText() == "_main")
      return decl;
    if (const auto *import = llvm::dyn_cast<ImportDecl>(decl); import && import->entryPoint)
      return import->entryPoint;
  }
  return nullptr;
}

} // namespace

bool ASTBuilder::parseFile(FileView view, bool isImport, llvm::ArrayRef<Token> tokens,
                           ImportHandler onImport) {
  Input file{view, Lexer(view.getText(), dialect), tokens.data(), onImport, isImport};
  llvm::SaveAndRestore inputScope(input, &file);
  return automaton::runParser(*this) && !isStopped;
}

void ASTBuilder::reportExceededLimit(DiagID id, SourceLoc location, uint32_t maximum) {
  if (!isStopped) {
    diagnostics.report(id, {location, location}, maximum);
    isLimitExceeded = true;
  }
  stopParsing();
}

void ASTBuilder::reportExpressionTooDeep(const ParserLocation &location) {
  reportExceededLimit(DiagID::ExpressionTooDeep, location.begin, maxExpressionDepth);
}

void ASTBuilder::incrementFunctionDepth(ParserLocation &location, SourceLoc nameLoc) {
  if (++location.functionDepth > maxFunctionDepth)
    reportExceededLimit(DiagID::FunctionsTooDeep, nameLoc, maxFunctionDepth);
}

/// Reports the `construct` at `range` under -std=epita, whose grammar lacks function values.
void ASTBuilder::requireFunctionValues(SourceRange range, llvm::StringRef construct) {
  if (dialect != Dialect::Epita || isStopped)
    return;
  if (!input->tokens) // The recovering session reports all syntax errors.
    stopParsing();
  else if (reportedFunctionValues.insert(getText({range.begin, range.end, 0, 0, false}).data())
               .second)
    diagnostics.report(DiagID::EpitaFunctionValue, range, construct);
}

/// Marks `expr` and its descendants, except those in a nested `recovery_scope` of the grammar.
void ASTBuilder::markContainsErrors(Expr &expr) {
  expr.containsErrors = true;
  if (auto *conditional = llvm::dyn_cast<IfExpr>(&expr)) {
    markContainsErrors(*conditional->condition);
  } else if (auto *whileExpr = llvm::dyn_cast<WhileExpr>(&expr)) {
    markContainsErrors(*whileExpr->condition);
  } else if (auto *forExpr = llvm::dyn_cast<ForExpr>(&expr)) {
    markContainsErrors(*forExpr->low);
    markContainsErrors(*forExpr->high);
  } else if (!llvm::isa<SeqExpr>(expr)) {
    forEachChild(expr, markContainsErrors, [](const Decl &) {});
  }
}

Expr *ASTBuilder::createIntExpr(const ParserLocation &location) {
  return program.arena.create<IntExpr>(location.getRange(),
                                       decodeInteger(getText(location)).value_or(0));
}

Expr *ASTBuilder::createStringExpr(const ParserLocation &location) {
  if (getText(location).empty()) // Synthesized by error recovery.
    return createLeaf<ErrorExpr>(location);
  llvm::StringRef bytes = program.arena.copyString(decodeString(getText(location), dialect));
  return program.arena.create<StringExpr>(location.getRange(), bytes);
}

Expr *ASTBuilder::createCallExpr(ParserLocation &location, const ParserLocation &name,
                                 ListStart args) {
  return createNode<CallExpr>(location, createIdentifier(name),
                              exprs.takeList(args, program.arena));
}

Expr *ASTBuilder::createCallExpr(ParserLocation &location, Expr *target, ListStart args) {
  const auto *member = llvm::dyn_cast<FieldExpr>(target);
  if (!member && !location.containsErrors)
    requireFunctionValues(target->range, "calls of anything but a function or a method");
  Identifier id =
      member ? member->field : Identifier{program.symbols.internSymbol(""), target->range};
  Expr *call = createNode<CallExpr>(location, id, exprs.takeList(args, program.arena));
  llvm::cast<CallExpr>(call)->target = target;
  return call;
}

Expr *ASTBuilder::createFunctionExpr(ParserLocation &location, const ParserLocation &keyword,
                                     ListStart params, SourceLoc paramsEnd, TypeName *result,
                                     Expr *body) {
  if (!location.containsErrors)
    requireFunctionValues(keyword.getRange(), "anonymous functions");
  bool containsErrors = location.containsErrors;
  auto *decl = llvm::cast<FunctionDecl>(
      createFunctionDecl(location, {program.symbols.internSymbol("function"), keyword.getRange()},
                         params, paramsEnd, result, body));
  decl->role = FunctionDecl::Role::Anonymous;
  location.containsErrors = containsErrors;
  return createNode<FunctionExpr>(location, decl);
}

Expr *ASTBuilder::createNewExpr(const ParserLocation &location, const ParserLocation &name) {
  return program.arena.create<NewExpr>(location.getRange(), createIdentifier(name));
}

Expr *ASTBuilder::createRecordExpr(ParserLocation &location, const ParserLocation &name,
                                   ListStart values) {
  return createNode<RecordExpr>(location, createIdentifier(name),
                                inits.takeList(values, program.arena));
}

Expr *ASTBuilder::createSeqExpr(ParserLocation &location, ListStart items) {
  return createNode<SeqExpr>(location, exprs.takeList(items, program.arena));
}

Expr *ASTBuilder::createForExpr(ParserLocation &location, const ParserLocation &name, Expr *low,
                                Expr *high, Expr *body) {
  auto *index = program.arena.create<VarDecl>(
      name.getRange(), recordDeclaredName(createIdentifier(name)), VarDecl::Role::LoopIndex);
  return createNode<ForExpr>(location, index, low, high, body);
}

Expr *ASTBuilder::createLetExpr(ParserLocation &location, DeclList declList, SourceRange bodyRange,
                                ListStart body) {
  auto *items = program.arena.create<SeqExpr>(bodyRange, exprs.takeList(body, program.arena));
  return createNode<LetExpr>(location, decls.takeList(declList.start, program.arena), items);
}

Identifier ASTBuilder::recordDeclaredName(Identifier name) {
  RecoveryInfo &recoveryInfo = program.recoveryInfo;
  if (name.getText().empty()) // Synthesized by error recovery.
    recoveryInfo.hasMissingDeclarations = true;
  if (recoveryInfo.hasRepairedScopes)
    recoveryInfo.invalidSymbols.insert(name.name.getIndex());
  return name;
}

TypeName *ASTBuilder::createTypeName(const ParserLocation &name) {
  return program.arena.create<TypeName>(TypeName{createIdentifier(name), nullptr});
}

ListStart ASTBuilder::addField(const ParserLocation &name, const ParserLocation &type) {
  return fields.pushItem({createIdentifier(name), {createIdentifier(type), nullptr}});
}

Decl *ASTBuilder::finishDecl(ParserLocation &location, Decl *decl) {
  decl->isInvalid = std::exchange(location.containsErrors, false);
  recordDeclaredName(decl->id);
  return decl;
}

Decl *ASTBuilder::createTypeDecl(ParserLocation &location, const ParserLocation &name,
                                 TypeDecl::Form form, const ParserLocation &target) {
  return finishDecl(location,
                    program.arena.create<TypeDecl>(location.getRange(), createIdentifier(name),
                                                   form, createTypeName(target)));
}

Decl *ASTBuilder::createRecordDecl(ParserLocation &location, const ParserLocation &name,
                                   ListStart fieldList) {
  return finishDecl(location,
                    program.arena.create<TypeDecl>(location.getRange(), createIdentifier(name),
                                                   TypeDecl::Form::Record, nullptr,
                                                   fields.takeList(fieldList, program.arena)));
}

TypeExpr *ASTBuilder::createNamedTypeExpr(const ParserLocation &name) {
  return program.arena.create<TypeExpr>(TypeExpr{createTypeName(name), {}, nullptr});
}

TypeExpr *ASTBuilder::createArrowTypeExpr(ParserLocation &location, ListStart params,
                                          TypeExpr *result) {
  if (++location.depth > maxExpressionDepth)
    reportExpressionTooDeep(location);
  return program.arena.create<TypeExpr>(
      TypeExpr{nullptr, typeExprs.takeList(params, program.arena), result});
}

Decl *ASTBuilder::createArrowDecl(ParserLocation &location, const ParserLocation &name,
                                  const ParserLocation &arrowLocation, TypeExpr *arrow) {
  if (!location.containsErrors)
    requireFunctionValues(arrowLocation.getRange(), "function types");
  auto *decl = program.arena.create<TypeDecl>(location.getRange(), createIdentifier(name),
                                              TypeDecl::Form::Function);
  decl->arrow = arrow;
  return finishDecl(location, decl);
}

Decl *ASTBuilder::createClassDecl(ParserLocation &location, const ParserLocation &name,
                                  TypeName *superclass, ListStart memberList, bool hasTypeKeyword) {
  if (!superclass)
    superclass = program.arena.create<TypeName>(
        TypeName{{program.symbols.internSymbol("Object"), {name.end, name.end}}, nullptr});
  auto *decl = program.arena.create<TypeDecl>(location.getRange(), createIdentifier(name),
                                              TypeDecl::Form::Class, superclass);
  decl->hasTypeKeyword = hasTypeKeyword;
  decl->members = members.takeList(memberList, program.arena);
  decl->constructor = program.createConstructor(name.getRange());
  return finishDecl(location, decl);
}

Decl *ASTBuilder::createAttributeDecl(ParserLocation &location, const ParserLocation &name,
                                      TypeName *type, Expr *init) {
  incrementFunctionDepth(location, name.begin);
  auto *decl = llvm::cast<VarDecl>(createVarDecl(location, name, type, init));
  decl->role = VarDecl::Role::Attribute;
  decl->initializer = program.arena.create<FunctionDecl>(
      decl->range, decl->id, llvm::ArrayRef<VarDecl *>(), nullptr, init);
  decl->initializer->role = FunctionDecl::Role::Initializer;
  return decl;
}

Decl *ASTBuilder::createMethodDecl(ParserLocation &location, const ParserLocation &name,
                                   ListStart params, SourceLoc paramsEnd, TypeName *result,
                                   Expr *body) {
  auto *decl = llvm::cast<FunctionDecl>(
      createFunctionDecl(location, createIdentifier(name), params, paramsEnd, result, body));
  decl->role = FunctionDecl::Role::Method;
  decl->self = program.arena.create<VarDecl>(
      name.getRange(), Identifier{program.symbols.internSymbol("self"), name.getRange()},
      VarDecl::Role::Self);
  return decl;
}

Decl *ASTBuilder::createVarDecl(ParserLocation &location, const ParserLocation &name,
                                TypeName *type, Expr *init) {
  return finishDecl(location,
                    program.arena.create<VarDecl>(location.getRange(), createIdentifier(name),
                                                  VarDecl::Role::Variable, type, init));
}

Decl *ASTBuilder::createFunctionDecl(ParserLocation &location, Identifier id, ListStart params,
                                     SourceLoc paramsEnd, TypeName *result, Expr *body) {
  if (body)
    incrementFunctionDepth(location, id.range.begin);
  Arena &arena = program.arena;
  llvm::SmallVector<VarDecl *> variables;
  for (const FieldDecl &param : fields.getItems(params)) {
    SourceRange range{param.id.range.begin, param.typeName.range.end};
    variables.push_back(arena.create<VarDecl>(range, recordDeclaredName(param.id),
                                              VarDecl::Role::Parameter,
                                              arena.create<TypeName>(param.typeName)));
  }
  fields.dropList(params);
  auto *function = arena.create<FunctionDecl>(location.getRange(), id,
                                              arena.copyArray<VarDecl *>(variables), result, body);
  function->paramsEnd = paramsEnd;
  return finishDecl(location, function);
}

DeclList ASTBuilder::addDecl(DeclList list, Decl *decl) {
  decl->continuesGroup = list.isGroupOpen && !llvm::isa<VarDecl>(decl) &&
                         decls.getItems(list.start).back()->kind == decl->kind;
  decls.pushItem(decl);
  return {list.start, true};
}

DeclList ASTBuilder::addImport(ParserLocation &location, DeclList list,
                               const ParserLocation &path) {
  if (getText(path).empty()) { // Synthesized by error recovery.
    program.recoveryInfo.hasMissingDeclarations = true;
  } else if (!isStopped) {
    auto *import = program.arena.create<ImportDecl>(
        Identifier{program.symbols.internSymbol(""), path.getRange()},
        program.arena.copyString(decodeString(getText(path), dialect)));
    location.mergeAttributes(input->onImport(*import));
    if (import->file)
      decls.pushItem(import);
  }
  return {list.start, false};
}

void ASTBuilder::finishImport(const ParserLocation &location, DeclList declList) {
  llvm::ArrayRef<Decl *> fileDecls = decls.takeList(declList.start, program.arena);
  importedFile = {location, fileDecls, findEntryPoint(fileDecls)};
}

void ASTBuilder::finishProgram(const ParserLocation &location, Expr *body) {
  Identifier name{program.symbols.internSymbol("main"), {location.begin, location.begin}};
  program.main = program.arena.create<FunctionDecl>(location.getRange(), name,
                                                    llvm::ArrayRef<VarDecl *>(), nullptr, body);
}

void ASTBuilder::finishProgram(const ParserLocation &location, DeclList declList) {
  // `location` starts at the end of the preceding symbol, and no symbol precedes the file.
  ParserLocation fileLocation{input->view.start, std::max(location.end, input->view.start), 0, 0,
                              false};
  ListStart body = exprs.startList();
  if (const Decl *entryPoint = findEntryPoint(decls.getItems(declList.start)))
    exprs.pushItem(program.arena.create<CallExpr>(entryPoint->id.range, entryPoint->id,
                                                  llvm::ArrayRef<Expr *>()));
  program.isDeclarationList = true;
  finishProgram(fileLocation,
                createLetExpr(fileLocation, declList, {fileLocation.end, fileLocation.end}, body));
}

void ASTBuilder::finishErrorProgram(SourceLoc start) {
  ParserLocation emptyLocation{start, start, 0, 0, false};
  program.isDeclarationList = false;
  finishProgram(emptyLocation, createLeaf<ErrorExpr>(emptyLocation));
}

} // namespace dtiger

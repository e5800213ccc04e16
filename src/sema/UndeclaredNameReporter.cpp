// Causes are tested in decreasing order of certainty: the name is a member or is declared later, is
// a keyword of another language, or is a typo for a name in scope.
#include "UndeclaredNameReporter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dtiger {
namespace {

struct ForeignKeyword {
  llvm::StringRef spelling;
  bool isType;
  DiagID noteID;
  llvm::StringRef replacement = "";
};

constexpr ForeignKeyword foreignKeywords[] = {
    {"true", false, DiagID::NoBooleans, "1"},     {"false", false, DiagID::NoBooleans, "0"},
    {"bool", true, DiagID::NoBooleans, "int"},    {"boolean", true, DiagID::NoBooleans, "int"},
    {"null", false, DiagID::DidYouMean, "nil"},   {"none", false, DiagID::DidYouMean, "nil"},
    {"integer", true, DiagID::DidYouMean, "int"}, {"str", true, DiagID::DidYouMean, "string"},
    {"char", true, DiagID::DidYouMean, "string"}, {"return", false, DiagID::NoReturn},
    {"void", true, DiagID::NoVoidType},           {"continue", false, DiagID::NoContinue},
};

DiagID getUndeclaredDiagID(DeclKind kind) {
  switch (kind) {
  case DeclKind::Var: return DiagID::UndeclaredVariable;
  case DeclKind::Function: return DiagID::UndeclaredFunction;
  case DeclKind::Type: return DiagID::UndeclaredType;
  case DeclKind::Import: break;
  }
  llvm_unreachable("kind does not declare a name");
}

/// Returns the innermost method or initializer that is or contains `function`, or null.
const FunctionDecl *findEnclosingMember(const FunctionDecl *function) {
  while (function && !function->declaringClass)
    function = function->parent;
  return function;
}

} // namespace

UndeclaredNameReporter::LaterDeclaration
UndeclaredNameReporter::findLaterDeclaration(DeclKind kind, Symbol name,
                                             llvm::ArrayRef<OpenDeclList> openDeclLists) {
  auto isMatchingDecl = [&](const Decl *decl) {
    return decl->kind == kind && decl->id.name == name;
  };
  for (auto [group, remainingDecls] : llvm::reverse(openDeclLists)) {
    if (!typoCorrectionLimit.tryAddCandidates(remainingDecls.size() + 1))
      break;
    if (isMatchingDecl(group.front())) // A variable used in its own initializer.
      return {group.front()};
    if (const auto *match = llvm::find_if(remainingDecls, isMatchingDecl);
        match != remainingDecls.end()) {
      bool isGroupSplit = !llvm::isa<ImportDecl>(remainingDecls.front()) &&
                          group.front()->kind == kind && remainingDecls.front()->kind != kind &&
                          kind != DeclKind::Var;
      return {*match, isGroupSplit ? remainingDecls.front() : nullptr};
    }
    if (const Decl *imported = findImportedDecl(kind, name, remainingDecls))
      return {imported};
  }
  return {};
}

/// Searches the files whose first import is in `decls`.
const Decl *UndeclaredNameReporter::findImportedDecl(DeclKind kind, Symbol name,
                                                     llvm::ArrayRef<Decl *> decls) {
  for (const Decl *decl : decls) {
    const auto *import = llvm::dyn_cast<ImportDecl>(decl);
    if (!import || !import->decls || !typoCorrectionLimit.tryAddCandidates(import->decls->size()))
      continue;
    const llvm::ArrayRef<Decl *> importedDecls = import->decls.value_or(llvm::ArrayRef<Decl *>());
    for (const Decl *imported : importedDecls)
      if (imported->kind == kind && imported->id.name == name)
        return imported;
    if (const Decl *nested = findImportedDecl(kind, name, importedDecls))
      return nested;
  }
  return nullptr;
}

bool UndeclaredNameReporter::isBuiltinTypeVisible(llvm::StringRef name) const {
  // The built-in types are the outermost bindings, so the search ends immediately.
  const Decl *builtin =
      llvm::find_if(symbolTable.getBindings(), [&](const SymbolTable::Binding &binding) {
        return binding.decl->id.getText() == name;
      })->decl;
  return symbolTable.findDecl(DeclKind::Type, builtin->id.name) == builtin;
}

/// Adds a note to `error` and returns true if `use` names `self` or a member of the enclosing
/// class.
bool UndeclaredNameReporter::addMemberNote(Diagnostic &error, DeclKind kind, Identifier use,
                                           const FunctionDecl &enclosingFunction) const {
  const FunctionDecl *member = findEnclosingMember(&enclosingFunction);
  if (kind == DeclKind::Type || !member)
    return false;
  const MemberTable &members = symbolTable.getMembers();
  const Decl *decl = members.findAttribute(*member->declaringClass, use.name.getIndex());
  if (kind == DeclKind::Function)
    decl = members.findMethod(*member->declaringClass, use.name.getIndex());
  if (kind == DeclKind::Var && use.getText() == "this" && member->self) {
    error.addNote(DiagID::DidYouMean, use.range, "self").addReplacement(use.range, "self");
    return true;
  }
  if (!decl && (kind != DeclKind::Var || use.getText() != "self"))
    return false;
  if (!member->self) {
    error.addNote(DiagID::InitializerHasNoSelf, member->id.range, member->id.name);
  } else if (!decl) {
    error.addNote(DiagID::EpitaSelfInNestedFunction, member->id.range, member->id.name);
  } else {
    error.addNote(DiagID::MemberNeedsObject, decl->id.range,
                  kind == DeclKind::Var ? "an attribute" : "a method", use.name);
    if (member == &enclosingFunction &&
        symbolTable.findDecl(DeclKind::Var, member->self->id.name) == member->self)
      error.addInsertion(use.range.begin, "self.");
  }
  return true;
}

const Decl *UndeclaredNameReporter::findTypoCorrection(DeclKind kind, Symbol name,
                                                       const FunctionDecl &enclosingFunction) {
  TypoCorrector<const Decl *> corrector(name.getText());
  auto addCandidate = [&](const Decl *decl) {
    if (symbolTable.findDecl(kind, decl->id.name) == decl)
      corrector.addCandidate(decl->id.getText(), decl);
  };
  const FunctionDecl *member = findEnclosingMember(&enclosingFunction);
  for (const ClassType *type = member ? member->declaringClass : nullptr;
       type && typoCorrectionLimit.tryAddCandidates(type->attributes.size() + 1);
       type = type->superclass)
    llvm::for_each(type->attributes, addCandidate);
  if (typoCorrectionLimit.tryAddCandidates(symbolTable.getBindings().size()))
    for (auto [decl, shadowed] : llvm::reverse(symbolTable.getBindings()))
      if (decl->kind == kind)
        addCandidate(decl);
  return corrector.getBestCandidate();
}

void UndeclaredNameReporter::reportUndeclaredName(DeclKind kind, Identifier use,
                                                  llvm::ArrayRef<OpenDeclList> openDeclLists,
                                                  const FunctionDecl &enclosingFunction) {
  // The lexer has already reported a non-ASCII name.
  if (!llvm::isASCII(use.getText()) || recoveryInfo.hasMissingDeclarations ||
      recoveryInfo.invalidSymbols.contains(use.name.getIndex()))
    return;
  // The name may be an attribute of a superclass whose declaration has a reported error.
  if (const FunctionDecl *member = findEnclosingMember(&enclosingFunction);
      kind != DeclKind::Type && member && member->declaringClass->hasInvalidAncestor &&
      diagnostics.hasErrors())
    return;
  LaterDeclaration laterDecl = findLaterDeclaration(kind, use.name, openDeclLists);
  if (laterDecl.decl && !reportedLaterDecls.insert(laterDecl.decl).second)
    return;

  Diagnostic &error = diagnostics.report(getUndeclaredDiagID(kind), use.range, use.name);
  if (addMemberNote(error, kind, use, enclosingFunction))
    return;
  if (const Decl *function = symbolTable.findDecl(DeclKind::Function, use.name);
      function && kind == DeclKind::Var) {
    error.addNote(DiagID::EpitaFunctionName, use.range, use.name);
    return;
  }
  if (laterDecl.decl) {
    error.addNote(DiagID::DeclaredLater, laterDecl.decl->id.range, use.name);
    if (laterDecl.groupSeparator)
      error.addNote(DiagID::GroupIsSplit, laterDecl.groupSeparator->id.range,
                    laterDecl.groupSeparator->id.name);
    return;
  }
  for (const ForeignKeyword &keyword : foreignKeywords) {
    if (keyword.isType == (kind == DeclKind::Type) &&
        keyword.spelling.equals_insensitive(use.getText())) {
      if (keyword.isType && !keyword.replacement.empty() &&
          !isBuiltinTypeVisible(keyword.replacement))
        break;
      error.addNote(keyword.noteID, use.range, keyword.replacement);
      if (!keyword.replacement.empty())
        error.addReplacement(use.range, keyword.replacement);
      return;
    }
  }
  if (const Decl *correction = findTypoCorrection(kind, use.name, enclosingFunction)) {
    SourceRange range = correction->id.range.begin.isValid() ? correction->id.range : use.range;
    error.addNote(DiagID::DidYouMean, range, correction->id.name)
        .addReplacement(use.range, correction->id.getText());
  }
}

} // namespace dtiger

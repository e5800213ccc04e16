// Reports the use of an undeclared name, with a note on the most likely cause.
#pragma once

#include "SymbolTable.h"

#include "dtiger/ast/Program.h"
#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/TypoCorrection.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace dtiger {

/// A declaration list that the binder is currently visiting.
struct OpenDeclList {
  llvm::ArrayRef<Decl *> group; ///< The group being bound.
  llvm::ArrayRef<Decl *> remainingDecls;
};

class UndeclaredNameReporter {
public:
  UndeclaredNameReporter(const SymbolTable &symbolTable, const RecoveryInfo &recoveryInfo,
                         Diagnostics &diagnostics)
      : symbolTable(symbolTable), recoveryInfo(recoveryInfo), diagnostics(diagnostics) {}

  void reportUndeclaredName(DeclKind kind, Identifier use,
                            llvm::ArrayRef<OpenDeclList> openDeclLists,
                            const FunctionDecl &enclosingFunction);

private:
  struct LaterDeclaration {
    const Decl *decl = nullptr;
    /// The declaration that ends the group of the use, if `decl` would otherwise be visible.
    const Decl *groupSeparator = nullptr;
  };
  LaterDeclaration findLaterDeclaration(DeclKind kind, Symbol name,
                                        llvm::ArrayRef<OpenDeclList> openDeclLists);
  const Decl *findImportedDecl(DeclKind kind, Symbol name, llvm::ArrayRef<Decl *> decls);
  bool isBuiltinTypeVisible(llvm::StringRef name) const;
  bool addMemberNote(Diagnostic &error, DeclKind kind, Identifier use,
                     const FunctionDecl &enclosingFunction) const;
  const Decl *findTypoCorrection(DeclKind kind, Symbol name, const FunctionDecl &enclosingFunction);

  const SymbolTable &symbolTable;
  const RecoveryInfo &recoveryInfo;
  Diagnostics &diagnostics;
  TypoCorrectionLimit typoCorrectionLimit;
  /// Declarations that follow one of their uses. Only the first such use is reported.
  llvm::SmallPtrSet<const Decl *, 4> reportedLaterDecls;
};

} // namespace dtiger

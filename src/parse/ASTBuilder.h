// Supplies Bison's parser with tokens and implements its semantic actions.
#pragma once

#include "FileView.h"

#include "dtiger/ast/Program.h"
#include "dtiger/parse/Lexer.h"
#include "dtiger/support/Diagnostics.h"
#include "dtiger/support/Limits.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace dtiger {

/// Bison's location type. Besides the source range of a symbol, it propagates the nesting depths
/// and the error flag of its descendants.
struct ParserLocation {
  SourceRange getRange() const { return {begin, end}; }

  /// Merges the locations `symbols[1..count]` of a rule. `symbols[0]` precedes the rule.
  static ParserLocation mergeSymbols(const ParserLocation *symbols, int count) {
    if (count == 0)
      return {symbols[0].end, symbols[0].end, 0, 0, false};
    ParserLocation merged = symbols[count];
    merged.begin = symbols[1].begin;
    for (int i = 1; i < count; ++i)
      merged.mergeAttributes(symbols[i]);
    return merged;
  }

  void mergeAttributes(const ParserLocation &child) {
    depth = std::max(depth, child.depth);
    functionDepth = std::max(functionDepth, child.functionDepth);
    containsErrors |= child.containsErrors;
  }

  SourceLoc begin;
  SourceLoc end;
  uint32_t depth;
  uint16_t functionDepth;
  bool containsErrors; ///< Reset by the enclosing `recovery_scope` or declaration.
};

using ListStart = uint32_t;

/// Stores the incomplete lists of `Item`. They nest, so they can share one stack.
template <class Item> class ListStack {
public:
  ListStart startList() const { return items.size(); }
  ListStart pushItem(Item item) {
    items.push_back(item);
    return items.size() - 1;
  }
  llvm::ArrayRef<Item> getItems(ListStart first) const {
    return llvm::ArrayRef(items).drop_front(first);
  }
  void dropList(ListStart first) { items.truncate(first); }
  llvm::MutableArrayRef<Item> takeList(ListStart first, Arena &arena) {
    llvm::MutableArrayRef<Item> list = arena.copyArray(getItems(first));
    dropList(first);
    return list;
  }

private:
  llvm::SmallVector<Item, 0> items;
};

struct DeclList {
  ListStart start;
  bool isGroupOpen; ///< False at the start and after an import.
};

/// The result of parsing an imported file.
struct ImportedFile {
  ParserLocation location;
  llvm::ArrayRef<Decl *> decls;
  const Decl *entryPoint; ///< As in `ImportDecl`.
};

/// Builds the AST of a program from all its files, in one parse session.
class ASTBuilder {
public:
  /// Resolves `import`, parses its file through `parseFile` if necessary, and returns the file's
  /// location. Leaves `import.file` null if there is no such file.
  using ImportHandler = llvm::function_ref<ParserLocation(ImportDecl &import)>;

  ASTBuilder(Program &program, Dialect dialect, Diagnostics &diagnostics)
      : program(program), dialect(dialect), diagnostics(diagnostics) {}

  /// Parses `tokens`, or lexes `view` on demand if `tokens` is empty. Returns false at a syntax
  /// error and after `stopParsing`.
  bool parseFile(FileView view, bool isImport, llvm::ArrayRef<Token> tokens,
                 ImportHandler onImport);
  /// Returns the imported file that `parseFile` completed last.
  const ImportedFile &getImportedFile() const { return importedFile; }
  /// Causes every active `parseFile` call to fail at its next token.
  void stopParsing() { isStopped = true; }
  /// Whether a limit was exceeded and reported.
  bool hasExceededLimit() const { return isLimitExceeded; }
  /// Sets the body of the program to a single `ErrorExpr` at `start`.
  void finishErrorProgram(SourceLoc start);

  // The interface for Grammar.y.

  TokenKind getNextToken(ParserLocation &location) {
    Token token = input->getNextToken();
    location = {input->view.start + token.begin, input->view.start + token.end, 0, 0,
                token.state == TokenState::ContainsErrors};
    return isStopped ? TokenKind::Invalid : token.kind;
  }

  template <class Node> Expr *createLeaf(const ParserLocation &location) {
    return program.arena.create<Node>(location.getRange());
  }
  template <class Node, class... Args> Expr *createNode(ParserLocation &location, Args... args) {
    if (++location.depth > maxExpressionDepth)
      reportExpressionTooDeep(location);
    return program.arena.create<Node>(location.getRange(), args...);
  }
  Expr *finishRecoveryScope(ParserLocation &location, Expr *expr) {
    if (std::exchange(location.containsErrors, false))
      markContainsErrors(*expr);
    return expr;
  }
  Expr *createBinaryExpr(ParserLocation &location, Expr *left, BinaryOp op,
                         const ParserLocation &opLocation, Expr *right) {
    return createNode<BinaryExpr>(location, left, op, opLocation.begin, right);
  }
  Expr *createVarExpr(const ParserLocation &name) {
    return program.arena.create<VarExpr>(createIdentifier(name));
  }
  Identifier createIdentifier(const ParserLocation &name) {
    return {program.symbols.internSymbol(getText(name)), name.getRange()};
  }

  Expr *createIntExpr(const ParserLocation &location);
  Expr *createStringExpr(const ParserLocation &location);
  Expr *createCallExpr(ParserLocation &location, const ParserLocation &name, ListStart args);
  Expr *createCallExpr(ParserLocation &location, Expr *target, ListStart args);
  Expr *createFunctionExpr(ParserLocation &location, const ParserLocation &keyword,
                           ListStart params, SourceLoc paramsEnd, TypeName *result, Expr *body);
  Expr *createNewExpr(const ParserLocation &location, const ParserLocation &name);
  Expr *createRecordExpr(ParserLocation &location, const ParserLocation &name, ListStart values);
  Expr *createSeqExpr(ParserLocation &location, ListStart items);
  Expr *createForExpr(ParserLocation &location, const ParserLocation &name, Expr *low, Expr *high,
                      Expr *body);
  Expr *createLetExpr(ParserLocation &location, DeclList declList, SourceRange bodyRange,
                      ListStart body);

  TypeName *createTypeName(const ParserLocation &name);
  ListStart addField(const ParserLocation &name, const ParserLocation &type);
  Decl *createTypeDecl(ParserLocation &location, const ParserLocation &name, TypeDecl::Form form,
                       const ParserLocation &target);
  Decl *createRecordDecl(ParserLocation &location, const ParserLocation &name, ListStart fieldList);
  TypeExpr *createNamedTypeExpr(const ParserLocation &name);
  TypeExpr *createArrowTypeExpr(ParserLocation &location, ListStart params, TypeExpr *result);
  Decl *createArrowDecl(ParserLocation &location, const ParserLocation &name,
                        const ParserLocation &arrowLocation, TypeExpr *arrow);
  Decl *createClassDecl(ParserLocation &location, const ParserLocation &name, TypeName *superclass,
                        ListStart memberList, bool hasTypeKeyword);
  Decl *createAttributeDecl(ParserLocation &location, const ParserLocation &name, TypeName *type,
                            Expr *init);
  Decl *createMethodDecl(ParserLocation &location, const ParserLocation &name, ListStart params,
                         SourceLoc paramsEnd, TypeName *result, Expr *body);
  Decl *createVarDecl(ParserLocation &location, const ParserLocation &name, TypeName *type,
                      Expr *init);
  Decl *createFunctionDecl(ParserLocation &location, Identifier id, ListStart params,
                           SourceLoc paramsEnd, TypeName *result, Expr *body);
  DeclList startDecls() const { return {decls.startList(), false}; }
  DeclList addDecl(DeclList list, Decl *decl);
  DeclList addImport(ParserLocation &location, DeclList list, const ParserLocation &path);

  void finishProgram(const ParserLocation &location, Expr *body);
  void finishProgram(const ParserLocation &location, DeclList declList);
  void finishImport(const ParserLocation &location, DeclList declList);
  void reportExpressionTooDeep(const ParserLocation &location);

  ListStack<Expr *> exprs;
  ListStack<FieldInit> inits;
  ListStack<FieldDecl> fields;
  ListStack<Decl *> members;
  ListStack<TypeExpr *> typeExprs;

private:
  struct Input {
    Token getNextToken() {
      if (std::exchange(isAtStartOfImport, false))
        return {0, 0, TokenKind::StartOfImport};
      return tokens ? *tokens++ : lexer.lexToken();
    }

    FileView view;
    Lexer lexer;
    const Token *tokens;
    ImportHandler onImport;
    bool isAtStartOfImport;
  };

  llvm::StringRef getText(const ParserLocation &location) const {
    return {input->view.getText().data() + (location.begin.offset - input->view.start.offset),
            location.end.offset - location.begin.offset};
  }
  static void markContainsErrors(Expr &expr);
  Identifier recordDeclaredName(Identifier name);
  Decl *finishDecl(ParserLocation &location, Decl *decl);
  void reportExceededLimit(DiagID id, SourceLoc location, uint32_t maximum);
  void incrementFunctionDepth(ParserLocation &location, SourceLoc nameLoc);
  void requireFunctionValues(SourceRange range, llvm::StringRef construct);

  Program &program;
  Dialect dialect;
  Diagnostics &diagnostics;
  Input *input = nullptr;
  ListStack<Decl *> decls;
  ImportedFile importedFile{};
  /// The source text that `requireFunctionValues` reported, which all instances of a file share.
  llvm::DenseSet<const char *> reportedFunctionValues;
  bool isStopped = false;
  bool isLimitExceeded = false;
};

} // namespace dtiger

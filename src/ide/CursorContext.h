// The tokens before a cursor, and the meaning of the names among them. It resolves an lvalue or a
// callee from its tokens, since error recovery may have dropped or reinterpreted any of them.
#pragma once

#include "dtiger/ide/Analysis.h"
#include "dtiger/parse/Token.h"

namespace dtiger::ide {

class CursorContext {
public:
  CursorContext(const AnalyzedFile &document, uint32_t offset);

  /// Whether the cursor is inside a string or a comment, or directly after a number.
  bool isInLiteralOrComment() const { return isInLiteral; }

  /// The index of the last token before the cursor and before a word that ends at it; -1 if none.
  ptrdiff_t getLastIndex() const { return std::ssize(tokens) - 1; }
  /// `EndOfFile` for a negative `index`.
  TokenKind getKind(ptrdiff_t index) const {
    return index < 0 ? TokenKind::EndOfFile : tokens[index].kind;
  }
  /// Empty for a negative `index`.
  llvm::StringRef getText(ptrdiff_t index) const {
    return index < 0 ? "" : tokens[index].getText(document.file->getText());
  }

  struct OpenDelimiter {
    ptrdiff_t index; ///< -1 if there is none.
    size_t commaCount;
  };
  /// The innermost bracket or `let` that is open after the token at `lastIndex`, and the number of
  /// its commas so far.
  OpenDelimiter findOpenDelimiter(ptrdiff_t lastIndex) const;
  /// Whether the token at `index` opens the parameters of a declared or anonymous function.
  bool opensParameterList(ptrdiff_t index) const;

  /// The declarations that are visible after the token at `index`, innermost first.
  std::vector<const Decl *> findVisibleDecls(ptrdiff_t index) const;
  /// The declaration of `kind` that the name at `index` refers to, or null.
  const Decl *lookupName(ptrdiff_t index, DeclKind kind) const;

  struct Operand {
    Entity entity; ///< Null unless the operand ends in a name.
    const Type *type;
  };
  /// Resolves the lvalue or call that ends with the token at `lastIndex`. If `isCalled`, its last
  /// name may be that of a function or method.
  Operand resolveOperand(ptrdiff_t lastIndex, bool isCalled) const;

private:
  const AnalyzedFile &document;
  std::vector<Token> tokens;
  bool isInLiteral = false;
};

} // namespace dtiger::ide

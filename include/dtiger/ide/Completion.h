// Completion and signature help. The text at the cursor is rarely valid, so both take the syntactic
// context from the tokens before it, and only the scope from the AST.
#pragma once

#include "dtiger/ide/Description.h"

namespace dtiger::ide {

struct Completions {
  /// The most relevant first: names of inner scopes, and the next field of a record creation.
  std::vector<Entity> entities;
  std::vector<llvm::StringRef> keywords;
};

/// What may be written at `offset`, regardless of the part of a name that precedes it.
Completions findCompletions(const AnalyzedFile &document, uint32_t offset);

struct SignatureHelp {
  Signature signature;
  Entity entity; ///< Null for the result of a call or an array element.
  size_t argumentIndex;
};

/// Describes the innermost call or record creation whose arguments contain `offset`.
std::optional<SignatureHelp> findSignatureHelp(const AnalyzedFile &document, uint32_t offset);

} // namespace dtiger::ide

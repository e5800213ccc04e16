// The outer scope's discriminator is the start of the range, and the inner scope's is its end.
#include "dtiger/irgen/ExpressionRange.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace dtiger {

using llvm::DILexicalBlockFile;

llvm::DILocalScope *attachExpressionRange(llvm::DILocalScope *scope, SourceRange range) {
  for (const SourceLoc loc : {range.begin, range.end})
    scope = DILexicalBlockFile::get(scope->getContext(), scope, scope->getFile(), loc.offset);
  return scope;
}

std::optional<SourceRange> getExpressionRange(const llvm::DILocation *location) {
  const auto *inner = location ? llvm::dyn_cast<DILexicalBlockFile>(location->getScope()) : nullptr;
  const auto *outer = inner ? llvm::dyn_cast<DILexicalBlockFile>(inner->getScope()) : nullptr;
  if (!outer || outer->getDiscriminator() == 0)
    return std::nullopt;
  return SourceRange{{outer->getDiscriminator()}, {inner->getDiscriminator()}};
}

} // namespace dtiger

// Classifies the position of the cursor by the tokens before it: after a dot, in a type, at a new
// name, at a field of a record creation, or in an expression.
#include "dtiger/ide/Completion.h"

#include "CursorContext.h"

namespace dtiger::ide {
namespace {

using enum TokenKind;

constexpr llvm::StringRef keywordSpellings[] = {
#define KEYWORD(name, text) text,
#include "dtiger/parse/Token.def"
    "class", "extends", "import", "method", "new", "primitive"};

/// Whether the tokens up to `index` are `type name =`.
bool endsTypeHeader(const CursorContext &context, ptrdiff_t index) {
  return context.getKind(index) == Equal && context.getKind(index - 2) == TokenKind::Type;
}

/// Whether the token at `index` is a `(` or `,` of a function type.
bool isInFunctionType(const CursorContext &context, ptrdiff_t index) {
  if (context.getKind(index) != LeftParen && context.getKind(index) != Comma)
    return false;
  index = context.findOpenDelimiter(index).index;
  while (context.getKind(index) == LeftParen) {
    if (context.getKind(--index) == Comma)
      index = context.findOpenDelimiter(index).index;
  }
  return context.getKind(index) == Arrow || endsTypeHeader(context, index);
}

/// The record type whose creation the brace at `index` opens, with its declaration, or null.
const TypeDecl *findCreatedRecord(const CursorContext &context, ptrdiff_t index) {
  if (context.getKind(index) != LeftBrace || context.getKind(index - 1) != Identifier)
    return nullptr;
  const auto *decl = llvm::cast_if_present<TypeDecl>(context.lookupName(index - 1, DeclKind::Type));
  return decl && llvm::isa<RecordType>(decl->type) ? decl : nullptr;
}

Completions findDecls(const CursorContext &context,
                      llvm::function_ref<bool(const Decl &)> isCandidate) {
  Completions completions;
  for (const Decl *decl : context.findVisibleDecls(context.getLastIndex()))
    if (isCandidate(*decl))
      completions.entities.emplace_back(decl);
  return completions;
}

/// Whether `decl` declares one of `Types`.
template <class... Types> bool declaresType(const Decl &decl) {
  const auto *typeDecl = llvm::dyn_cast<TypeDecl>(&decl);
  return typeDecl && llvm::isa<Types...>(typeDecl->type);
}

} // namespace

Completions findCompletions(const AnalyzedFile &document, uint32_t offset) {
  const CursorContext context(document, offset);
  const ptrdiff_t index = context.getLastIndex();
  const TokenKind kind = context.getKind(index);
  // The lexer cannot classify a contextual keyword without the tokens after the cursor.
  auto followsWord = [&](llvm::StringRef word) {
    return context.getText(index) == word && context.getKind(index - 1) != Dot;
  };
  if (context.isInLiteralOrComment() ||
      llvm::is_contained({Var, Function, TokenKind::Type, For}, kind) || followsWord("method") ||
      followsWord("primitive"))
    return {};
  if (followsWord("class"))
    return {{}, {"extends"}};
  if (kind == Dot)
    return {getMembers(context.resolveOperand(index - 1, /*isCalled=*/false).type), {}};
  if (followsWord("new") || followsWord("extends"))
    return findDecls(context, declaresType<ClassType>);

  const bool startsType = endsTypeHeader(context, index);
  if (startsType || kind == Colon || kind == Arrow || isInFunctionType(context, index) ||
      (kind == Of && context.getKind(index - 1) == Array)) {
    Completions completions =
        findDecls(context, [](const Decl &decl) { return llvm::isa<TypeDecl>(decl); });
    if (startsType)
      completions.keywords = {"array", "class"};
    return completions;
  }

  if (kind == LeftBrace || kind == LeftParen || kind == Comma) {
    const auto [openIndex, commaCount] = context.findOpenDelimiter(index);
    if (context.opensParameterList(openIndex) || endsTypeHeader(context, openIndex - 1))
      return {};
    if (const TypeDecl *record = findCreatedRecord(context, openIndex)) {
      std::vector<Entity> fields = getMembers(record->type);
      fields.erase(fields.begin(), fields.begin() + std::min(commaCount, fields.size()));
      return {std::move(fields), {}};
    }
    if (kind == LeftBrace)
      return {{}, {"method", "var"}};
  }

  Completions completions = findDecls(context, [](const Decl &decl) {
    return !llvm::isa<TypeDecl>(decl) || declaresType<RecordType, ArrayType>(decl);
  });
  llvm::append_range(completions.keywords, keywordSpellings);
  return completions;
}

std::optional<SignatureHelp> findSignatureHelp(const AnalyzedFile &document, uint32_t offset) {
  const CursorContext context(document, offset);
  for (ptrdiff_t lastIndex = context.getLastIndex(); lastIndex >= 0;) {
    const auto [index, commaCount] = context.findOpenDelimiter(lastIndex);
    lastIndex = index - 1;
    if (context.opensParameterList(index) || context.getKind(index) == Let)
      break;
    if (const TypeDecl *record = findCreatedRecord(context, index))
      return SignatureHelp{getSignature(*llvm::cast<RecordType>(record->type)), record, commaCount};
    if (context.getKind(index) != LeftParen)
      continue;
    const auto [entity, type] = context.resolveOperand(index - 1, /*isCalled=*/true);
    if (const auto *function = getDeclAs<FunctionDecl>(entity))
      return SignatureHelp{getSignature(*function), entity, commaCount};
    if (const auto *arrow = llvm::dyn_cast<ArrowType>(type))
      return SignatureHelp{getSignature(*arrow), entity, commaCount};
    if (context.getKind(index - 1) == Identifier) // The callee is unknown.
      break;
  }
  return std::nullopt;
}

} // namespace dtiger::ide

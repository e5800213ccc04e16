// Lexes the text up to the cursor, and scans the tokens backwards.
#include "CursorContext.h"

#include "Scope.h"

#include "dtiger/parse/Lexer.h"

#include "llvm/ADT/StringExtras.h"

namespace dtiger::ide {
namespace {

using enum TokenKind;

const dtiger::Type *getResultType(const CursorContext::Operand &callee) {
  if (const auto *function = getDeclAs<FunctionDecl>(callee.entity))
    return function->resultType;
  const auto *arrow = llvm::dyn_cast<ArrowType>(callee.type);
  return arrow ? arrow->result : &errorType;
}

} // namespace

CursorContext::CursorContext(const AnalyzedFile &document, uint32_t offset) : document(document) {
  // In a truncated copy, a string or comment that contains the cursor is an invalid token.
  const std::string prefix = document.file->getText().take_front(offset).str();
  Lexer lexer(prefix, document.analysis->getOptions().dialect);
  for (Token token = lexer.lexToken(); token.kind != EndOfFile; token = lexer.lexToken())
    tokens.push_back(token);
  if (tokens.empty() || tokens.back().end != prefix.size())
    return;
  const llvm::StringRef text = getText(getLastIndex());
  if (llvm::isAlpha(text.front()) || text.front() == '_')
    tokens.pop_back();
  else
    isInLiteral = tokens.back().kind == Invalid || tokens.back().kind == Integer;
}

CursorContext::OpenDelimiter CursorContext::findOpenDelimiter(ptrdiff_t lastIndex) const {
  size_t depth = 0;
  size_t commaCount = 0;
  for (ptrdiff_t index = lastIndex; index >= 0; --index) {
    const TokenKind kind = getKind(index);
    if (llvm::is_contained({RightParen, RightBracket, RightBrace, End}, kind))
      ++depth;
    else if (!llvm::is_contained({LeftParen, LeftBracket, LeftBrace, Let}, kind))
      commaCount += depth == 0 && kind == Comma;
    else if (depth-- == 0)
      return {index, commaCount};
  }
  return {-1, 0};
}

bool CursorContext::opensParameterList(ptrdiff_t index) const {
  return getKind(index) == LeftParen &&
         (getKind(index - 1) == Function ||
          (getKind(index - 1) == Identifier &&
           llvm::is_contained({Function, Primitive, Method}, getKind(index - 2))));
}

std::vector<const Decl *> CursorContext::findVisibleDecls(ptrdiff_t index) const {
  // Error recovery may delete an operator without a right operand, which then is in no node.
  while (index > 0 && getKind(index) >= Assign && getKind(index) <= Or)
    --index;
  if (index < 0)
    return ide::findVisibleDecls(document, 0);
  return ide::findVisibleDecls(document,
                               getKind(index) == End ? tokens[index].end : tokens[index].begin);
}

const Decl *CursorContext::lookupName(ptrdiff_t index, DeclKind kind) const {
  auto matches = [&](const Decl *decl) {
    if (!decl || decl->id.getText() != getText(index))
      return false;
    const bool sharesNameSpace = document.analysis->getOptions().dialect != Dialect::Epita &&
                                 decl->kind != DeclKind::Type && kind != DeclKind::Type;
    return decl->kind == kind || sharesNameSpace;
  };
  const auto occurrences =
      document.analysis->getIndex().findOccurrences(*document.file, tokens[index].begin);
  if (!occurrences.empty() && occurrences.front().role != Occurrence::Role::Declaration)
    if (const auto *decl = getDeclAs<Decl>(occurrences.front().entity); matches(decl))
      return decl;
  const std::vector<const Decl *> decls = findVisibleDecls(std::max<ptrdiff_t>(index - 1, 0));
  auto decl = llvm::find_if(decls, matches);
  return decl == decls.end() ? nullptr : *decl;
}

CursorContext::Operand CursorContext::resolveOperand(ptrdiff_t lastIndex, bool isCalled) const {
  // The last token of each `.name`, `[index]` and `(arguments)`, from right to left.
  std::vector<ptrdiff_t> suffixes;
  ptrdiff_t index = lastIndex;
  while (getKind(index) != Identifier || getKind(index - 1) == Dot) {
    suffixes.push_back(index);
    if (getKind(index) == Identifier)
      index -= 2;
    else if (getKind(index) == RightBracket || getKind(index) == RightParen)
      index = findOpenDelimiter(index - 1).index - 1;
    else
      return {nullptr, &errorType};
  }

  auto isFollowedByCall = [&](ptrdiff_t nameIndex) {
    return nameIndex == lastIndex ? isCalled : getKind(nameIndex + 1) == LeftParen;
  };
  Entity entity = lookupName(index, isFollowedByCall(index) ? DeclKind::Function : DeclKind::Var);
  Operand operand{entity, getValueType(entity)};
  for (ptrdiff_t suffix : llvm::reverse(suffixes)) {
    if (getKind(suffix) == Identifier) {
      entity = findMember(operand.type, getText(suffix), isFollowedByCall(suffix));
      operand = {entity, getValueType(entity)};
    } else if (getKind(suffix) == RightParen) {
      operand = {nullptr, getResultType(operand)};
    } else {
      const auto *array = llvm::dyn_cast<ArrayType>(operand.type);
      operand = {nullptr, array ? array->element : &errorType};
    }
  }
  return operand;
}

} // namespace dtiger::ide

// Prints declarations with their types as written, so that aliases keep their names.
#include "dtiger/ide/Description.h"

#include "BuiltinDescriptions.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dtiger::ide {
namespace {

/// Appends `items`, separated by commas, as the parameters of `signature`.
void appendParams(Signature &signature, llvm::ArrayRef<std::string> items) {
  for (auto [index, item] : llvm::enumerate(items)) {
    signature.text += index == 0 ? "" : ", ";
    signature.paramRanges.emplace_back(signature.text.size(), signature.text.size() + item.size());
    signature.text += item;
  }
}

std::string getTypeText(const VarDecl &variable) {
  if (variable.typeName)
    return variable.typeName->getText().str();
  return getValueType(&variable)->getSpelling().str();
}

std::string getDefinitionText(const TypeDecl &decl) {
  std::string text;
  llvm::raw_string_ostream out(text);
  switch (decl.form) {
  case TypeDecl::Form::Builtin: break;
  case TypeDecl::Form::Alias: out << decl.target->getText(); break;
  case TypeDecl::Form::Array: out << "array of " << decl.target->getText(); break;
  case TypeDecl::Form::Record:
    out << '{';
    llvm::interleaveComma(decl.fields, out, [&](const FieldDecl &field) {
      out << field.id.getText() << ": " << field.typeName.getText();
    });
    out << '}';
    break;
  case TypeDecl::Form::Class:
    if (decl.target && decl.target->range.begin != decl.target->range.end)
      out << "extends " << decl.target->getText();
    break;
  case TypeDecl::Form::Function:
    printTypeExpr(*decl.arrow, out, [](const TypeName &name) { return name.getText(); });
    break;
  }
  return text;
}

/// Returns the comment that ends `text`, without its delimiters, if it starts its line or
/// follows a `let` that does, and no blank line follows it.
llvm::StringRef findTrailingComment(llvm::StringRef text) {
  text = text.rtrim(" \t");
  text.consume_back("\n");
  text.consume_back("\r");
  text = text.rtrim(" \t");
  if (!text.consume_back("*/"))
    return "";
  llvm::StringRef prefix = text;
  for (size_t depth = 1; depth != 0;) {
    if (prefix.empty())
      return "";
    if (prefix.consume_back("/*"))
      --depth;
    else if (prefix.consume_back("*/"))
      ++depth;
    else
      prefix = prefix.drop_back();
  }
  llvm::StringRef indented = prefix.rtrim(" \t");
  if (indented.consume_back("let"))
    indented = indented.rtrim(" \t(");
  const bool startsLine = indented.empty() || indented.back() == '\n' || indented.back() == '\r';
  return startsLine ? text.drop_front(prefix.size() + 2) : "";
}

} // namespace

Signature getSignature(const FunctionDecl &function) {
  Signature signature{function.id.getText().str() + '(', {}};
  std::vector<std::string> params;
  const bool isPredeclared = function.builtinID && !function.range.begin.isValid();
  for (auto [index, param] : llvm::enumerate(function.params)) {
    const llvm::StringRef name = isPredeclared
                                     ? getBuiltinDescription(*function.builtinID).paramNames[index]
                                     : param->id.getText();
    const bool isAnyArray = function.builtinID == BuiltinID::Length;
    params.push_back(name.str() + ": " + (isAnyArray ? "array" : getTypeText(*param)));
  }
  signature.isVariadic = isPredeclared && (function.builtinID == BuiltinID::PrintLn ||
                                           function.builtinID == BuiltinID::Format);
  if (signature.isVariadic)
    params.emplace_back("...");
  appendParams(signature, params);
  signature.text += ')';
  if (function.resultTypeName)
    signature.text += ": " + function.resultTypeName->getText().str();
  else if (isPredeclared && !function.resultType->isVoid())
    signature.text += ": " + function.resultType->getSpelling().str();
  return signature;
}

Signature getSignature(const ArrowType &type) {
  Signature signature{"(", {}};
  appendParams(signature, llvm::map_to_vector(type.params, [](const Type *param) {
                 return param->getSpelling().str();
               }));
  signature.text += ") -> " + (type.result->isVoid() ? "()" : type.result->getSpelling().str());
  return signature;
}

Signature getSignature(const RecordType &type) {
  Signature signature{type.id.getText().str() + '{', {}};
  appendParams(signature, llvm::map_to_vector(type.fields, [](const RecordField &field) {
                 return (field.id.getText() + ": " + field.type->getSpelling()).str();
               }));
  signature.text += '}';
  return signature;
}

std::string getDetail(Entity entity) {
  if (const auto *variable = getDeclAs<VarDecl>(entity))
    return getTypeText(*variable);
  if (const auto *function = getDeclAs<FunctionDecl>(entity))
    return getSignature(*function).text.substr(function->id.getText().size());
  if (const auto *type = getDeclAs<TypeDecl>(entity))
    return getDefinitionText(*type);
  return getValueType(entity)->getSpelling().str();
}

std::string getDocumentation(const SourceManager &sources, Entity entity) {
  const auto *decl = getDeclAs<Decl>(entity);
  const SourceRange range = decl ? decl->range : getIdentifier(entity).range;
  if (!range.begin.isValid()) {
    const auto *function = getDeclAs<FunctionDecl>(entity);
    return function && function->builtinID
               ? getBuiltinDescription(*function->builtinID).documentation.str()
               : "";
  }
  const FileRange fileRange = getFileRange(sources, range);
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(findTrailingComment(fileRange.file->getText().take_front(fileRange.begin)),
                    lines, "\r\n");
  std::string text;
  for (llvm::StringRef line : lines)
    if (line = line.ltrim().ltrim('*').trim(); !line.empty())
      text.append(text.empty() ? "" : " ").append(line);
  return text;
}

} // namespace dtiger::ide

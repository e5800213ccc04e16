// The requests that help with writing code: hover, completion, signature help and formatting.
#include "Requests.h"

#include "dtiger/format/Format.h"
#include "dtiger/ide/Completion.h"

#include "llvm/ADT/StringExtras.h"

#include <format>

namespace dtiger::lsp {
namespace {

using protocol::CompletionItemKind;

/// Escapes the characters that could start markup, so that a comment is shown as it is written.
std::string escapeMarkdown(llvm::StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (llvm::StringRef("\\`*_[]<>&#|~!$+-=").contains(c))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

CompletionItemKind getCompletionItemKind(ide::EntityKind kind) {
  using enum ide::EntityKind;
  switch (kind) {
  case Variable:
  case Parameter: return CompletionItemKind::Variable;
  case Field: return CompletionItemKind::Field;
  case Function: return CompletionItemKind::Function;
  case Method: return CompletionItemKind::Method;
  case Type: return CompletionItemKind::TypeParameter;
  case Record: return CompletionItemKind::Struct;
  case Class: return CompletionItemKind::Class;
  }
  std::unreachable();
}

} // namespace

llvm::Error writeHover(Request &request) {
  json::OStream &out = request.result;
  const std::optional<ide::Hover> hover = ide::getHover(request.document, request.begin);
  if (!hover) {
    out.value(nullptr);
    return llvm::Error::success();
  }
  const bool isMarkdown = request.session.capabilities.hasMarkdownHover;
  std::string text = isMarkdown ? "```tiger\n" + hover->declaration + "\n```" : hover->declaration;
  for (const std::string &paragraph : hover->paragraphs)
    text += "\n\n" + (isMarkdown ? escapeMarkdown(paragraph) : paragraph);
  out.object([&] {
    out.attribute("contents", protocol::MarkupContent{isMarkdown ? protocol::MarkupKind::Markdown
                                                                 : protocol::MarkupKind::PlainText,
                                                      repairUtf8(text)});
    request.mapper.writeRange(out, "range", hover->range);
  });
  return llvm::Error::success();
}

llvm::Error writeCompletions(Request &request) {
  const ide::Completions completions = ide::findCompletions(request.document, request.begin);
  json::OStream &out = request.result;
  size_t rank = 0;
  auto writeItem = [&](llvm::StringRef label, CompletionItemKind kind, llvm::StringRef detail,
                       llvm::StringRef documentation) {
    out.object([&] {
      out.attribute("label", repairUtf8(label));
      out.attribute("kind", std::to_underlying(kind));
      out.attribute("sortText", std::format("{:08}", rank++));
      if (!detail.empty())
        out.attribute("detail", repairUtf8(detail));
      if (!documentation.empty())
        out.attribute("documentation", repairUtf8(documentation));
    });
  };
  out.array([&] {
    for (ide::Entity entity : completions.entities)
      writeItem(ide::getIdentifier(entity).getText(),
                getCompletionItemKind(ide::getEntityKind(entity)), ide::getDetail(entity),
                ide::getDocumentation(request.document.analysis->getSources(), entity));
    for (llvm::StringRef keyword : completions.keywords)
      writeItem(keyword, CompletionItemKind::Keyword, "", "");
  });
  return llvm::Error::success();
}

llvm::Error writeSignatureHelp(Request &request) {
  const auto help = ide::findSignatureHelp(request.document, request.begin);
  if (!help) {
    request.result.value(nullptr);
    return llvm::Error::success();
  }
  const ide::Signature &signature = help->signature;
  protocol::SignatureInformation information;
  information.label = repairUtf8(signature.text);
  if (help->entity)
    information.documentation =
        repairUtf8(ide::getDocumentation(request.document.analysis->getSources(), help->entity));
  for (auto [begin, end] : signature.paramRanges) {
    protocol::ParameterInformation &parameter = information.parameters.emplace_back();
    parameter.labelString = repairUtf8(llvm::StringRef(signature.text).slice(begin, end));
    if (request.session.capabilities.hasParameterOffsets)
      parameter.labelOffsets = std::pair<unsigned, unsigned>(begin, end);
  }
  const size_t parameterIndex =
      signature.isVariadic ? std::min(help->argumentIndex, signature.paramRanges.size() - 1)
                           : help->argumentIndex;
  request.result.value(
      protocol::SignatureHelp{{std::move(information)}, 0, static_cast<int>(parameterIndex)});
  return llvm::Error::success();
}

llvm::Error writeFormattingEdits(Request &request) {
  const SourceFile &file = *request.document.file;
  const llvm::StringRef text = file.getText();
  const ide::Analysis &analysis = *request.document.analysis;
  const Dialect dialect = analysis.getOptions().dialect;
  // After a parse error, which may be in another file, the document is parsed alone. The
  // diagnostics already show why if that fails.
  std::optional<std::string> formatted = analysis.isParsedWithoutErrors()
                                             ? formatParsedFile(file, dialect)
                                             : formatSource(file.getContents(), dialect);
  if (formatted) // The BOM precedes the range of the edit.
    formatted->erase(0, file.getContents().size() - text.size());
  json::OStream &out = request.result;
  out.array([&] {
    if (formatted && *formatted != text)
      out.object([&] {
        request.mapper.writeRange(out, "range", {&file, 0, static_cast<uint32_t>(text.size())});
        out.attribute("newText", llvm::StringRef(*formatted));
      });
  });
  return llvm::Error::success();
}

} // namespace dtiger::lsp

// The requests that describe a whole document: its outline, semantic tokens and inlay hints.
#include "Requests.h"

#include "dtiger/ide/Annotations.h"
#include "dtiger/ide/Description.h"

#include "llvm/ADT/StringExtras.h"

namespace dtiger::lsp {
namespace {

using protocol::SymbolKind;

struct KindInfo {
  const char *tokenType;
  SymbolKind symbolKind;
};

/// Indexed by `ide::EntityKind`.
constexpr KindInfo kindInfos[] = {
    {"variable", SymbolKind::Variable}, {"parameter", SymbolKind::Variable},
    {"property", SymbolKind::Field},    {"function", SymbolKind::Function},
    {"method", SymbolKind::Method},     {"type", SymbolKind::TypeParameter},
    {"struct", SymbolKind::Struct},     {"class", SymbolKind::Class},
};
static_assert(std::size(kindInfos) == std::to_underlying(ide::EntityKind::Class) + 1);

/// The bits are in the order of the modifiers in `getSemanticTokenLegend`.
unsigned getTokenModifiers(const ide::Occurrence &occurrence) {
  const auto *variable = ide::getDeclAs<VarDecl>(occurrence.entity);
  const bool isDeclaration = occurrence.role == ide::Occurrence::Role::Declaration;
  const bool isReadOnly = variable && (variable->role == VarDecl::Role::LoopIndex ||
                                       variable->role == VarDecl::Role::Self);
  const bool isPredeclared = !ide::getIdentifier(occurrence.entity).range.begin.isValid();
  const bool isEscaping = variable && variable->isEscaping();
  return isDeclaration + (2 * isReadOnly) + (4 * isPredeclared) + (8 * isEscaping);
}

void writeNameAndKind(json::OStream &out, const ide::OutlineEntry &entry) {
  const KindInfo &info = kindInfos[std::to_underlying(ide::getEntityKind(entry.entity))];
  out.attribute("name", repairUtf8(entry.nameRange.getText()));
  out.attribute("kind", std::to_underlying(info.symbolKind));
}

void writeSymbolTree(Request &request, llvm::ArrayRef<ide::OutlineEntry> entries) {
  json::OStream &out = request.result;
  for (const ide::OutlineEntry &entry : entries)
    out.object([&] {
      writeNameAndKind(out, entry);
      out.attribute("detail", repairUtf8(ide::getDetail(entry.entity)));
      request.mapper.writeRange(out, "selectionRange", entry.nameRange);
      request.mapper.writeRange(out, "range", entry.range);
      if (!entry.children.empty())
        out.attributeArray("children", [&] { writeSymbolTree(request, entry.children); });
    });
}

void writeSymbolList(Request &request, llvm::ArrayRef<ide::OutlineEntry> entries,
                     llvm::StringRef containerName) {
  json::OStream &out = request.result;
  for (const ide::OutlineEntry &entry : entries) {
    out.object([&] {
      writeNameAndKind(out, entry);
      out.attribute("containerName", repairUtf8(containerName));
      out.attributeObject("location", [&] {
        out.attribute("uri", llvm::StringRef(request.id.uri));
        request.mapper.writeRange(out, "range", entry.range);
      });
    });
    writeSymbolList(request, entry.children, entry.nameRange.getText());
  }
}

} // namespace

llvm::Error writeDocumentSymbols(Request &request) {
  const std::vector<ide::OutlineEntry> outline = ide::getOutline(request.document);
  request.result.array([&] {
    if (request.session.capabilities.hasHierarchicalSymbols)
      writeSymbolTree(request, outline);
    else
      writeSymbolList(request, outline, "");
  });
  return llvm::Error::success();
}

json::Value getSemanticTokenLegend() {
  json::Array tokenTypes;
  for (const KindInfo &info : kindInfos)
    tokenTypes.emplace_back(info.tokenType);
  return json::Object{
      {"tokenTypes", std::move(tokenTypes)},
      {"tokenModifiers", {"declaration", "readonly", "defaultLibrary", "escaping"}}};
}

llvm::Error writeSemanticTokens(Request &request) {
  const ide::AnalyzedFile &document = request.document;
  request.result.rawValue([&](llvm::raw_ostream &out) {
    out << "{\"data\":[";
    llvm::ListSeparator separator(",");
    protocol::Position previous;
    uint32_t previousEnd = 0;
    for (const ide::Occurrence &occurrence :
         document.analysis->getIndex().getOccurrences(*document.file)) {
      const auto [file, begin, end] = occurrence.range;
      if (!occurrence.entity || begin < previousEnd || end <= request.begin || begin >= request.end)
        continue;
      const protocol::Position start = request.mapper.getPosition(begin);
      const int lineDelta = start.line - previous.line;
      out << separator << lineDelta << ','
          << start.character - (lineDelta == 0 ? previous.character : 0) << ',' << end - begin
          << ',' << static_cast<int>(ide::getEntityKind(occurrence.entity)) << ','
          << getTokenModifiers(occurrence);
      previous = start;
      previousEnd = end;
    }
    out << "]}";
  });
  return llvm::Error::success();
}

llvm::Error writeInlayHints(Request &request) {
  json::OStream &out = request.result;
  out.array([&] {
    for (auto [offset, type] : ide::getTypeHints(request.document, request.begin, request.end))
      out.object([&] {
        request.mapper.writePosition(out, "position", offset);
        out.attribute("label", ": " + repairUtf8(type->getSpelling()));
        out.attribute("kind", std::to_underlying(protocol::InlayHintKind::Type));
      });
  });
  return llvm::Error::success();
}

} // namespace dtiger::lsp

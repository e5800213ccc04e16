// The requests that list occurrences of a name: definitions, references, highlights and renaming.
#include "Requests.h"

#include "dtiger/ide/References.h"

namespace dtiger::lsp {
namespace {

using Role = ide::Occurrence::Role;

/// Calls `callback(uri, mapper, occurrences)` for each file of `references`.
void forEachFile(const Session &session, const ide::References &references, auto callback) {
  for (const auto &[path, occurrences] : references.occurrences) {
    const ide::Analysis &analysis = **llvm::find_if(
        references.analyses, [&](const auto &candidate) { return candidate->findFile(path); });
    const SourceFile &file = *analysis.findFile(path);
    PositionMapper mapper = session.createMapper(analysis, file);
    callback(session.getURI(analysis, file), mapper, occurrences);
  }
}

llvm::Error writeLocations(Request &request, llvm::function_ref<bool(Role)> isIncluded) {
  llvm::Expected<ide::References> references =
      ide::findReferences(request.session.workspace, request.document, request.begin);
  if (!references)
    return references.takeError();
  json::OStream &out = request.result;
  out.array([&] {
    forEachFile(request.session, *references,
                [&](llvm::StringRef uri, PositionMapper &mapper, const auto &occurrences) {
                  for (const ide::Occurrence *occurrence : occurrences)
                    if (isIncluded(occurrence->role))
                      out.object([&] {
                        out.attribute("uri", uri);
                        mapper.writeRange(out, "range", occurrence->range);
                      });
                });
  });
  return llvm::Error::success();
}

} // namespace

llvm::Error writeDefinition(Request &request) {
  json::OStream &out = request.result;
  out.array([&] {
    for (const ide::FileRange &range : ide::findDefinitions(request.document, request.begin))
      out.object([&] { request.session.writeLocation(out, *request.document.analysis, range); });
  });
  return llvm::Error::success();
}

llvm::Error writeImplementations(Request &request) {
  return writeLocations(request, [](Role role) { return role == Role::Declaration; });
}

llvm::Error writeReferences(Request &request) {
  const json::Object *context = request.params.getAsObject()->getObject("context");
  const bool includesDeclaration = context && context->getBoolean("includeDeclaration") == true;
  return writeLocations(
      request, [&](Role role) { return includesDeclaration || role != Role::Declaration; });
}

llvm::Error writeHighlights(Request &request) {
  constexpr int readKind = 2;
  constexpr int writeKind = 3;
  json::OStream &out = request.result;
  out.array([&] {
    for (const ide::Occurrence *occurrence : ide::findHighlights(request.document, request.begin))
      out.object([&] {
        request.mapper.writeRange(out, "range", occurrence->range);
        out.attribute("kind", occurrence->role == Role::Read ? readKind : writeKind);
      });
  });
  return llvm::Error::success();
}

llvm::Error writeRenameRange(Request &request) {
  llvm::Expected<ide::FileRange> range = ide::prepareRename(request.document, request.begin);
  if (!range)
    return range.takeError();
  request.result.object([&] {
    request.mapper.writePosition(request.result, "start", range->begin);
    request.mapper.writePosition(request.result, "end", range->end);
  });
  return llvm::Error::success();
}

llvm::Error writeRenameEdit(Request &request) {
  std::string newName;
  if (llvm::Error error = decodeParams(
          request.params, [&](auto &fields) { return fields.map("newName", newName); }))
    return error;
  llvm::Expected<ide::References> references =
      ide::renameEntity(request.session.workspace, request.document, request.begin, newName);
  if (!references)
    return references.takeError();
  json::OStream &out = request.result;
  auto writeFileEdits = [&](llvm::StringRef uri, PositionMapper &mapper, const auto &occurrences) {
    out.attributeArray(uri, [&] {
      for (const ide::Occurrence *occurrence : occurrences)
        out.object([&] {
          mapper.writeRange(out, "range", occurrence->range);
          out.attribute("newText", llvm::StringRef(newName));
        });
    });
  };
  out.object([&] {
    out.attributeObject("changes",
                        [&] { forEachFile(request.session, *references, writeFileEdits); });
  });
  return llvm::Error::success();
}

} // namespace dtiger::lsp

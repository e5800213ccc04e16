// Negotiates capabilities, applies the client's edits, and converts between paths and URIs.
#include "Session.h"

#include "llvm/Support/Path.h"

namespace dtiger::lsp {
namespace {

using protocol::ErrorCode;

/// Returns the value under the nested `keys` of `value`, or JSON's null.
const json::Value &getNestedValue(const json::Value &value,
                                  std::initializer_list<llvm::StringRef> keys) {
  static const json::Value null = nullptr;
  const json::Value *result = &value;
  for (llvm::StringRef key : keys) {
    const json::Object *object = result->getAsObject();
    result = object ? object->get(key) : nullptr;
    if (!result)
      return null;
  }
  return *result;
}

bool containsString(const json::Value &list, llvm::StringRef text) {
  return list.getAsArray() && llvm::is_contained(*list.getAsArray(), json::Value(text));
}

/// Returns the absolute path of a `file:` URI, and `std::nullopt` for any other.
std::optional<std::string> getFilePath(llvm::StringRef uri) {
  const auto fileURI = llvm::expectedToOptional(protocol::URIForFile::fromURI(uri));
  if (!fileURI || fileURI->scheme() != "file" || fileURI->file().contains('\0'))
    return std::nullopt;
  return fileURI->file().str();
}

/// Returns the local directories in a list of `WorkspaceFolder`.
std::vector<std::string> getFolderPaths(const json::Value &folders) {
  std::vector<std::string> paths;
  if (const json::Array *list = folders.getAsArray())
    for (const json::Value &folder : *list)
      if (auto path = getFilePath(getNestedValue(folder, {"uri"}).getAsString().value_or("")))
        paths.push_back(std::move(*path));
  return paths;
}

} // namespace

bool fromJSON(const json::Value &value, DocumentID &result, json::Path path) {
  json::ObjectMapper mapper(value, path);
  if (!mapper || !mapper.map("uri", result.uri))
    return false;
  if (!result.uri.contains(':') || result.uri.contains('\0')) {
    path.field("uri").report("expected a URI");
    return false;
  }
  result.path = getFilePath(result.uri).value_or(result.uri);
  return true;
}

llvm::Error checkRange(const protocol::Range &range) {
  if (std::min({range.start.line, range.start.character, range.end.character}) < 0)
    return createError(ErrorCode::InvalidParams, "a position must not be negative");
  if (range.end < range.start)
    return createError(ErrorCode::InvalidParams, "a range must not end before it starts");
  return llvm::Error::success();
}

llvm::Error Session::initialize(const json::Value &params) {
  if (!params.getAsObject())
    return createError(ErrorCode::InvalidParams, "the parameters must be an object");
  const json::Value &client = getNestedValue(params, {"capabilities"});
  const json::Value &document = getNestedValue(client, {"textDocument"});
  if (containsString(getNestedValue(client, {"general", "positionEncodings"}), "utf-8"))
    capabilities.encoding = PositionEncoding::Utf8;
  capabilities.hasMarkdownHover =
      containsString(getNestedValue(document, {"hover", "contentFormat"}), "markdown");
  capabilities.hasHierarchicalSymbols =
      getNestedValue(document, {"documentSymbol", "hierarchicalDocumentSymbolSupport"}) == true;
  capabilities.hasParameterOffsets =
      getNestedValue(document, {"signatureHelp", "signatureInformation", "parameterInformation",
                                "labelOffsetSupport"}) == true;

  workspace.rootDirectories = getFolderPaths(getNestedValue(params, {"workspaceFolders"}));
  if (auto path = getFilePath(getNestedValue(params, {"rootUri"}).getAsString().value_or(""));
      path && workspace.rootDirectories.empty())
    workspace.rootDirectories.push_back(std::move(*path));
  return llvm::Error::success();
}

void Session::changeWorkspaceFolders(const json::Value &params) {
  for (const std::string &path : getFolderPaths(getNestedValue(params, {"event", "removed"})))
    std::erase(workspace.rootDirectories, path);
  llvm::append_range(workspace.rootDirectories,
                     getFolderPaths(getNestedValue(params, {"event", "added"})));
  workspace.invalidateImporters();
}

llvm::Error Session::checkIsOpen(const DocumentID &id) const {
  if (documentsByPath.contains(id.path))
    return llvm::Error::success();
  return createError(ErrorCode::InvalidParams, "the document '" + id.uri + "' is not open");
}

llvm::Error Session::openDocument(const json::Value &params) {
  DocumentID id;
  std::string text;
  int64_t version = 0;
  if (llvm::Error error =
          decodeParams(params, [&](auto &fields) { return fields.map("textDocument", id); }))
    return error;
  if (llvm::Error error = decodeParams(getNestedValue(params, {"textDocument"}), [&](auto &fields) {
        return fields.map("text", text) && fields.map("version", version);
      }))
    return error;
  workspace.setText(id.path, std::move(text));
  documentsByPath[id.path] = {id.uri, workspace.getCanonicalPath(id.path), version, {}};
  return llvm::Error::success();
}

llvm::Error Session::changeDocument(const json::Value &params) {
  DocumentID id;
  std::vector<protocol::TextDocumentContentChangeEvent> changes;
  if (llvm::Error error = decodeParams(params, [&](auto &fields) {
        return fields.map("textDocument", id) && fields.map("contentChanges", changes);
      }))
    return error;
  if (llvm::Error error = checkIsOpen(id))
    return error;

  std::string text = workspace.getText(id.path).str();
  for (protocol::TextDocumentContentChangeEvent &change : changes) {
    if (!change.range) {
      text = std::move(change.text);
      continue;
    }
    if (llvm::Error error = checkRange(*change.range))
      return error;
    const SourceFile file("", llvm::MemoryBuffer::getMemBuffer(text));
    const size_t markSize = text.size() - file.getText().size();
    const PositionMapper mapper(file, capabilities.encoding, markSize != 0);
    // Only the first position precedes the byte order mark.
    auto getTextOffset = [&](protocol::Position position) {
      return position == protocol::Position() ? 0 : markSize + mapper.getOffset(position);
    };
    const size_t begin = getTextOffset(change.range->start);
    text.replace(begin, getTextOffset(change.range->end) - begin, change.text);
  }
  workspace.setText(id.path, std::move(text));
  Document &document = documentsByPath.at(id.path);
  document.version =
      getNestedValue(params, {"textDocument", "version"}).getAsInteger().value_or(document.version);
  return llvm::Error::success();
}

llvm::Expected<DocumentID> Session::closeDocument(const json::Value &params) {
  DocumentID id;
  if (llvm::Error error =
          decodeParams(params, [&](auto &fields) { return fields.map("textDocument", id); }))
    return error;
  if (llvm::Error error = checkIsOpen(id))
    return error;
  workspace.closeDocument(id.path);
  documentsByPath.erase(id.path);
  return id;
}

const std::pair<const std::string, Session::Document> *
Session::findDocument(const ide::Analysis &analysis, const SourceFile &file) const {
  if (auto entry = documentsByPath.find(file.getPath().str()); entry != documentsByPath.end())
    return &*entry;
  for (const auto &entry : documentsByPath)
    if (entry.second.canonicalPath == analysis.getCanonicalPath(file))
      return &entry;
  return nullptr;
}

std::string Session::getURI(const ide::Analysis &analysis, const SourceFile &file) const {
  if (const auto *document = findDocument(analysis, file))
    return document->second.uri;
  // The client may have opened the workspace through a symbolic link, so the path as written is
  // preferred.
  llvm::SmallString<128> path(file.getPath());
  std::ignore = workspace.getOptions().fileSystem->makeAbsolute(path);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  if (workspace.getCanonicalPath(path) != analysis.getCanonicalPath(file))
    path = analysis.getCanonicalPath(file);
  const auto uri = llvm::expectedToOptional(protocol::URIForFile::fromFile(path));
  return uri ? uri->uri().str() : repairUtf8(path);
}

PositionMapper Session::createMapper(const ide::Analysis &analysis, const SourceFile &file) const {
  // An editor removes the byte order mark from a file that it reads.
  const auto *document = findDocument(analysis, file);
  return {file, capabilities.encoding,
          document && workspace.getText(document->first).starts_with(byteOrderMark)};
}

void Session::writeLocation(json::OStream &out, const ide::Analysis &analysis,
                            const ide::FileRange &range) const {
  out.attribute("uri", getURI(analysis, *range.file));
  createMapper(analysis, *range.file).writeRange(out, "range", range);
}

} // namespace dtiger::lsp

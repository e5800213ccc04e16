// The protocol's life cycle, the dispatch of messages, and the input loop.
#include "dtiger/lsp/Server.h"

#include "Requests.h"

#include "llvm/Support/LSP/Transport.h"

#include <poll.h>

namespace dtiger::lsp {
namespace {

using protocol::ErrorCode;

/// The parameter that selects the part of the document to which a request applies.
enum class Extent : uint8_t { Document, Position, Range };

struct RequestHandler {
  llvm::StringRef method;
  Extent extent;
  llvm::Error (*writeResult)(Request &);
};

constexpr RequestHandler requestHandlers[] = {
    {"textDocument/codeAction", Extent::Range, writeCodeActions},
    {"textDocument/completion", Extent::Position, writeCompletions},
    {"textDocument/definition", Extent::Position, writeDefinition},
    {"textDocument/documentHighlight", Extent::Position, writeHighlights},
    {"textDocument/documentSymbol", Extent::Document, writeDocumentSymbols},
    {"textDocument/formatting", Extent::Document, writeFormattingEdits},
    {"textDocument/hover", Extent::Position, writeHover},
    {"textDocument/implementation", Extent::Position, writeImplementations},
    {"textDocument/inlayHint", Extent::Range, writeInlayHints},
    {"textDocument/prepareRename", Extent::Position, writeRenameRange},
    {"textDocument/references", Extent::Position, writeReferences},
    {"textDocument/rename", Extent::Position, writeRenameEdit},
    {"textDocument/semanticTokens/full", Extent::Document, writeSemanticTokens},
    {"textDocument/semanticTokens/range", Extent::Range, writeSemanticTokens},
    {"textDocument/signatureHelp", Extent::Position, writeSignatureHelp},
};

json::Value getServerCapabilities(PositionEncoding encoding) {
  using json::Array;
  using json::Object;
  return Object{
      {"positionEncoding", encoding == PositionEncoding::Utf8 ? "utf-8" : "utf-16"},
      {"textDocumentSync",
       Object{{"openClose", true},
              {"change", std::to_underlying(protocol::TextDocumentSyncKind::Incremental)},
              {"save", true}}},
      {"codeActionProvider", Object{{"codeActionKinds", Array{protocol::CodeAction::kQuickFix}}}},
      {"completionProvider", Object{{"triggerCharacters", Array{"."}}}},
      {"definitionProvider", true},
      {"documentFormattingProvider", true},
      {"documentHighlightProvider", true},
      {"documentSymbolProvider", true},
      {"hoverProvider", true},
      {"implementationProvider", true},
      {"inlayHintProvider", true},
      {"referencesProvider", true},
      {"renameProvider", Object{{"prepareProvider", true}}},
      {"semanticTokensProvider",
       Object{{"legend", getSemanticTokenLegend()}, {"full", true}, {"range", true}}},
      {"signatureHelpProvider", Object{{"triggerCharacters", Array{"(", "{", ","}}}},
      {"workspace",
       Object{{"workspaceFolders", Object{{"supported", true}, {"changeNotifications", true}}}}},
  };
}

llvm::Error handleDocumentRequest(Session &session, const RequestHandler &handler,
                                  const json::Value &params, json::OStream &result) {
  DocumentID id;
  protocol::Range range({0, 0}, {INT_MAX, 0});
  if (llvm::Error error = decodeParams(params, [&](json::ObjectMapper &fields) {
        return fields.map("textDocument", id) &&
               (handler.extent != Extent::Position || fields.map("position", range.start)) &&
               (handler.extent != Extent::Range || fields.map("range", range));
      }))
    return error;
  if (handler.extent == Extent::Position)
    range.end = range.start;
  if (llvm::Error error = checkRange(range))
    return error;
  if (llvm::Error error = session.checkIsOpen(id))
    return error;
  const ide::AnalyzedFile document = session.workspace.analyzeDocument(id.path);
  if (!document.analysis->getProgram())
    return createError(ErrorCode::RequestFailed, document.analysis->getDiagnostics().front().text);
  const PositionMapper mapper = session.createMapper(*document.analysis, *document.file);
  Request request{
      session, id,    document, mapper, mapper.getOffset(range.start), mapper.getOffset(range.end),
      params,  result};
  return handler.writeResult(request);
}

bool isInputAvailable(std::FILE *input) {
  pollfd descriptor{.fd = fileno(input), .events = POLLIN, .revents = 0};
  return poll(&descriptor, 1, /*timeout=*/0) > 0;
}

} // namespace

Server::Server(ParseOptions options, llvm::raw_ostream &out)
    : out(out), session(std::make_unique<Session>(std::move(options))) {}

Server::~Server() = default;

void Server::handleMessage(llvm::StringRef content) {
  const std::optional<Message> message = decodeMessage(content, out);
  if (!message)
    return;
  if (!message->id) {
    handleNotification(message->method, message->params);
    return;
  }
  publishDiagnostics();
  writeResponse(out, *message->id, [&](json::OStream &result) {
    return handleRequest(message->method, message->params, result);
  });
}

llvm::Error Server::handleRequest(llvm::StringRef method, const json::Value &params,
                                  json::OStream &result) {
  if (state == State::ShutDown)
    return createError(ErrorCode::InvalidRequest, "the server has been shut down");
  if (method == "initialize") {
    if (state != State::Uninitialized)
      return createError(ErrorCode::InvalidRequest, "the server is already initialized");
    if (llvm::Error error = session->initialize(params))
      return error;
    state = State::Running;
    result.value(json::Object{
        {"capabilities", getServerCapabilities(session->capabilities.encoding)},
        {"serverInfo", json::Object{{"name", "dtiger-lsp"}, {"version", DTIGER_VERSION}}}});
    return llvm::Error::success();
  }
  if (state == State::Uninitialized)
    return createError(ErrorCode::ServerNotInitialized, "the first request must be 'initialize'");
  if (method == "shutdown") {
    state = State::ShutDown;
    result.value(nullptr);
    return llvm::Error::success();
  }
  const auto *handler = std::ranges::find(requestHandlers, method, &RequestHandler::method);
  if (handler == std::end(requestHandlers))
    return createError(ErrorCode::MethodNotFound, "unknown method '" + method + "'");
  return handleDocumentRequest(*session, *handler, params, result);
}

void Server::handleNotification(llvm::StringRef method, const json::Value &params) {
  if (method == "exit")
    exitStatus = state == State::ShutDown ? 0 : 1;
  if (state != State::Running)
    return;
  auto applyNotification = [&]() -> llvm::Error {
    if (method == "textDocument/didOpen")
      return session->openDocument(params);
    if (method == "textDocument/didChange")
      return session->changeDocument(params);
    if (method == "textDocument/didClose") {
      llvm::Expected<DocumentID> id = session->closeDocument(params);
      if (!id)
        return id.takeError();
      writeNotification(out, "textDocument/publishDiagnostics", [&](json::OStream &fields) {
        fields.attribute("uri", id->uri);
        fields.attribute("diagnostics", json::Array());
      });
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      session->workspace.invalidateImporters();
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      session->changeWorkspaceFolders(params);
    }
    return llvm::Error::success();
  };
  hasPendingDiagnostics = true;
  // A notification has no response that could contain the error.
  llvm::handleAllErrors(applyNotification(), [&](const protocol::LSPError &error) {
    writeNotification(out, "window/logMessage", [&](json::OStream &fields) {
      fields.attribute("type", std::to_underlying(protocol::MessageType::Error));
      fields.attribute("message", repairUtf8("ignored '" + method.str() + "': " + error.message));
    });
  });
}

void Server::publishDiagnostics() {
  if (!std::exchange(hasPendingDiagnostics, false))
    return;
  for (auto &[path, openDocument] : session->documentsByPath) {
    const ide::AnalyzedFile document = session->workspace.analyzeDocument(path);
    if (std::exchange(openDocument.publishedAnalysis, document.analysis).lock() ==
        document.analysis)
      continue;
    writeNotification(out, "textDocument/publishDiagnostics", [&](json::OStream &fields) {
      fields.attribute("uri", openDocument.uri);
      fields.attribute("version", openDocument.version);
      fields.attributeArray("diagnostics", [&] { writeDiagnostics(*session, document, fields); });
    });
  }
}

int Server::serveInput(std::FILE *input) {
  // With a buffer, `poll` would not see all the pending messages.
  std::setvbuf(input, nullptr, _IONBF, 0);
  protocol::JSONTransportInputOverFile reader(input);
  std::string content;
  while (!exitStatus) {
    if (!isInputAvailable(input))
      publishDiagnostics();
    if (llvm::succeeded(reader.readMessage(content))) {
      handleMessage(content);
    } else if (reader.isEndOfInput() || reader.hasError()) {
      exitStatus = state == State::ShutDown ? 0 : 1;
    } else {
      // The start of the next message is unknown, so the client must start a new server.
      writeErrorResponse(out, nullptr,
                         createError(ErrorCode::ParseError, "invalid or missing Content-Length"));
      exitStatus = 1;
    }
  }
  return *exitStatus;
}

} // namespace dtiger::lsp

// The handlers of the `textDocument/` requests. Each converts the result of a query of the `ide`
// library to the protocol's JSON.
#pragma once

#include "Session.h"

namespace dtiger::lsp {

/// A request with its parameters decoded and validated.
struct Request {
  const Session &session;
  DocumentID id;
  ide::AnalyzedFile document;
  PositionMapper mapper;
  /// The offsets of `range`, or twice that of `position`; the whole file if there is neither.
  uint32_t begin;
  uint32_t end;
  const json::Value &params;
  json::OStream &result;
};

// Navigation.cpp
llvm::Error writeDefinition(Request &request);
llvm::Error writeImplementations(Request &request);
llvm::Error writeReferences(Request &request);
llvm::Error writeHighlights(Request &request);
llvm::Error writeRenameRange(Request &request);
llvm::Error writeRenameEdit(Request &request);

// Assistance.cpp
llvm::Error writeHover(Request &request);
llvm::Error writeCompletions(Request &request);
llvm::Error writeSignatureHelp(Request &request);
llvm::Error writeFormattingEdits(Request &request);

// Annotations.cpp
llvm::Error writeDocumentSymbols(Request &request);
llvm::Error writeSemanticTokens(Request &request);
llvm::Error writeInlayHints(Request &request);
json::Value getSemanticTokenLegend();

// Diagnostics.cpp
llvm::Error writeCodeActions(Request &request);
/// Writes the elements of the array of a `publishDiagnostics` notification.
void writeDiagnostics(const Session &session, const ide::AnalyzedFile &document,
                      json::OStream &out);

} // namespace dtiger::lsp

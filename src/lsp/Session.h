// The state of a connection: what the client supports, and the documents that it has open.
#pragma once

#include "PositionMapper.h"

#include "dtiger/ide/Workspace.h"

namespace dtiger::lsp {

struct ClientCapabilities {
  PositionEncoding encoding = PositionEncoding::Utf16;
  bool hasMarkdownHover = false;
  bool hasHierarchicalSymbols = false;
  bool hasParameterOffsets = false;
};

/// A `TextDocumentIdentifier`. A document that is not a file, such as an unnamed buffer, has its
/// URI as its path.
struct DocumentID {
  std::string uri;
  std::string path;
};
bool fromJSON(const json::Value &value, DocumentID &result, json::Path path);

/// Fails if `range` has a negative coordinate or ends before it starts.
llvm::Error checkRange(const protocol::Range &range);

class Session {
public:
  explicit Session(ParseOptions options) : workspace(std::move(options)) {}

  /// Reads the parameters of the `initialize` request.
  llvm::Error initialize(const json::Value &params);

  // The notifications of document synchronization. One that fails changes nothing.
  llvm::Error openDocument(const json::Value &params);
  llvm::Error changeDocument(const json::Value &params);
  llvm::Expected<DocumentID> closeDocument(const json::Value &params);
  void changeWorkspaceFolders(const json::Value &params);

  llvm::Error checkIsOpen(const DocumentID &id) const;

  /// The URI by which the client knows `file`, a file of `analysis`.
  std::string getURI(const ide::Analysis &analysis, const SourceFile &file) const;
  PositionMapper createMapper(const ide::Analysis &analysis, const SourceFile &file) const;
  /// Writes the attributes of a `Location`.
  void writeLocation(json::OStream &out, const ide::Analysis &analysis,
                     const ide::FileRange &range) const;

  struct Document {
    std::string uri;
    std::string canonicalPath;
    int64_t version;
    /// The analysis whose diagnostics the client has.
    std::weak_ptr<const ide::Analysis> publishedAnalysis;
  };

  ide::Workspace workspace;
  ClientCapabilities capabilities;
  std::map<std::string, Document> documentsByPath;

private:
  /// Returns the entry of `documentsByPath` for `file`, or null.
  const std::pair<const std::string, Document> *findDocument(const ide::Analysis &analysis,
                                                             const SourceFile &file) const;
};

} // namespace dtiger::lsp

// The language server: the Language Server Protocol 3.17 on top of the `ide` library. It has one
// thread and handles messages in order, since none takes longer than a compilation. It requires a
// stack of `compilerStackBytes`.
#pragma once

#include "dtiger/parse/Parse.h"

#include "llvm/Support/JSON.h"

#include <cstdio>
#include <memory>
#include <optional>

namespace dtiger::lsp {

class Session;

class Server {
public:
  /// Writes every message, with its header, to `out`.
  Server(ParseOptions options, llvm::raw_ostream &out);
  ~Server();

  /// Handles the content of one message, which may be any bytes.
  void handleMessage(llvm::StringRef content);
  /// Publishes the diagnostics that notifications have made out of date. `handleMessage` does so
  /// only before a request, so that a burst of edits costs one compilation.
  void publishDiagnostics();

  /// Handles the messages of `input`, which must be unread, until `exit` or its end.
  /// Returns the exit status of the process.
  int serveInput(std::FILE *input);

private:
  enum class State : uint8_t { Uninitialized, Running, ShutDown };

  llvm::Error handleRequest(llvm::StringRef method, const llvm::json::Value &params,
                            llvm::json::OStream &result);
  void handleNotification(llvm::StringRef method, const llvm::json::Value &params);

  llvm::raw_ostream &out;
  std::unique_ptr<Session> session;
  State state = State::Uninitialized;
  bool hasPendingDiagnostics = false;
  std::optional<int> exitStatus;
};

} // namespace dtiger::lsp

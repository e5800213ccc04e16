// Fuzzes the language server. The input is used as a message, as a program, and as a file that a
// program imports twice. Every request must get one response, and all output must be valid JSON.
#include "Input.h"

#include "dtiger/lsp/Server.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <random>

using namespace dtiger;
using namespace dtiger::fuzz;
namespace json = llvm::json;

namespace {

class Client {
public:
  explicit Client(ParseOptions options) : server(std::move(options), outputStream) {}

  /// Returns the number of responses to `content`.
  size_t sendMessage(llvm::StringRef content) {
    output.clear();
    server.handleMessage(content);
    size_t responseCount = 0;
    for (llvm::StringRef rest = output; !rest.empty();) {
      size_t size = 0;
      requireProperty(rest.consume_front("Content-Length: ") && !rest.consumeInteger(10, size) &&
                          rest.consume_front("\r\n\r\n") && size <= rest.size(),
                      "a message has an invalid header");
      const auto message = llvm::expectedToOptional(json::parse(rest.take_front(size)));
      requireProperty(message && message->getAsObject(), "a message is not a JSON object");
      responseCount += message && message->getAsObject()->get("id");
      rest = rest.drop_front(size);
    }
    return responseCount;
  }

  void sendRequest(const std::string &method, json::Object params) {
    const json::Value message = json::Object{
        {"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", std::move(params)}};
    requireProperty(sendMessage(llvm::formatv("{0}", message).str()) == 1,
                    "a request did not get exactly one response");
  }

  void openDocument(llvm::StringRef uri, llvm::StringRef text) {
    const json::Value message = json::Object{
        {"jsonrpc", "2.0"},
        {"method", "textDocument/didOpen"},
        {"params", json::Object{{"textDocument",
                                 json::Object{{"uri", uri}, {"version", 1}, {"text", text}}}}}};
    requireProperty(sendMessage(llvm::formatv("{0}", message).str()) == 0,
                    "a notification got a response");
  }

private:
  std::string output;
  llvm::raw_string_ostream outputStream{output};
  lsp::Server server;
};

} // namespace

// See FuzzFrontEnd.cpp.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }

void dtiger::fuzz::testInput(llvm::StringRef text, const ParseOptions &options) {
  ParseOptions serverOptions = options;
  serverOptions.fileSystem = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Client client(serverOptions);
  client.sendRequest("initialize", {});

  std::minstd_rand random(llvm::xxh3_64bits(text));
  const bool isImported = random() % 4 == 0;
  if (isImported)
    client.openDocument("file:///main.tig",
                        R"(type t = int import "fuzz.tih" type t = string import "fuzz.tih")");
  const llvm::StringRef uri = isImported ? "file:///fuzz.tih" : "file:///fuzz.tig";
  client.openDocument(uri, json::isUTF8(text) ? text.str() : json::fixUTF8(text));

  auto sendRequests = [&](std::initializer_list<const char *> methods) {
    const llvm::StringRef prefix = text.take_front(random() % (text.size() + 1));
    const json::Value position = json::Object{
        {"line", prefix.count('\n')}, {"character", prefix.size() - (prefix.rfind('\n') + 1)}};
    const json::Value start = json::Object{{"line", 0}, {"character", 0}};
    for (const char *method : methods)
      client.sendRequest(std::string("textDocument/") + method,
                         json::Object{{"textDocument", json::Object{{"uri", uri}}},
                                      {"position", position},
                                      {"range", json::Object{{"start", start}, {"end", position}}},
                                      {"newName", std::string(1, 'a' + random() % 26)}});
  };
  sendRequests({"codeAction", "documentSymbol", "formatting", "inlayHint", "semanticTokens/full"});
  for (int iteration = 0; iteration < 3; ++iteration)
    sendRequests(
        {"completion", "definition", "documentHighlight", "hover", "rename", "signatureHelp"});
  requireProperty(client.sendMessage(text) <= 1, "a message got several responses");
}

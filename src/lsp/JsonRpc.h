// Decodes and writes JSON-RPC messages. LLVM's `JSONTransport` is not used for that: it ignores
// invalid JSON and stops at an invalid request, where the protocol requires an error response, and
// it builds each result as a tree, which takes longer than a compilation for a large outline.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"

#include <optional>
#include <string>

namespace dtiger::lsp {

namespace json = llvm::json;
namespace protocol = llvm::lsp;

inline llvm::Error createError(protocol::ErrorCode code, const llvm::Twine &message) {
  return llvm::make_error<protocol::LSPError>(message.str(), code);
}

/// JSON must be valid UTF-8, but the files on disk need not be.
inline std::string repairUtf8(llvm::StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

/// Decodes `params` with `decodeFields`, and names the first invalid field in the error.
llvm::Error decodeParams(const json::Value &params,
                         llvm::function_ref<bool(json::ObjectMapper &)> decodeFields);

struct Message {
  std::optional<json::Value> id; ///< Absent in a notification.
  std::string method;
  json::Value params = nullptr;
};

/// Returns the request or notification in `content`. Returns `std::nullopt` for a response, and for
/// an invalid message after writing an error response to `out`.
std::optional<Message> decodeMessage(llvm::StringRef content, llvm::raw_ostream &out);

/// `writeResult` writes one value and succeeds, or writes nothing and fails.
void writeResponse(llvm::raw_ostream &out, const json::Value &id,
                   llvm::function_ref<llvm::Error(json::OStream &)> writeResult);
/// An `error` other than an `LSPError` has the code `RequestFailed`.
void writeErrorResponse(llvm::raw_ostream &out, const json::Value &id, llvm::Error error);
/// `writeParams` writes the attributes of the parameter object.
void writeNotification(llvm::raw_ostream &out, llvm::StringRef method,
                       llvm::function_ref<void(json::OStream &)> writeParams);

} // namespace dtiger::lsp

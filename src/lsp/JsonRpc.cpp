// Validates messages as JSON-RPC 2.0 requires, and adds the header of the base protocol.
#include "JsonRpc.h"

namespace dtiger::lsp {
namespace {

using protocol::ErrorCode;

/// LLVM's JSON parser is recursive and has no limit of its own.
constexpr ptrdiff_t maxJsonDepth = 1000;

bool exceedsMaxDepth(llvm::StringRef content) {
  ptrdiff_t depth = 0;
  bool isInString = false;
  for (size_t index = 0; index < content.size() && depth <= maxJsonDepth; ++index) {
    const char c = content[index];
    if (c == '"')
      isInString = !isInString;
    else if (isInString)
      index += c == '\\';
    else
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  return depth > maxJsonDepth;
}

void writeMessage(llvm::raw_ostream &out,
                  llvm::function_ref<void(json::OStream &)> writeAttributes) {
  std::string content;
  llvm::raw_string_ostream contentStream(content);
  json::OStream stream(contentStream);
  stream.object([&] {
    stream.attribute("jsonrpc", "2.0");
    writeAttributes(stream);
  });
  out << "Content-Length: " << content.size() << "\r\n\r\n" << content;
  out.flush();
}

} // namespace

llvm::Error decodeParams(const json::Value &params,
                         llvm::function_ref<bool(json::ObjectMapper &)> decodeFields) {
  json::Path::Root root("params");
  json::ObjectMapper mapper(params, root);
  if (mapper && decodeFields(mapper))
    return llvm::Error::success();
  return createError(ErrorCode::InvalidParams, llvm::toString(root.getError()));
}

std::optional<Message> decodeMessage(llvm::StringRef content, llvm::raw_ostream &out) {
  auto rejectMessage = [&](const json::Value &id, ErrorCode code, const llvm::Twine &reason) {
    writeErrorResponse(out, id, createError(code, reason));
    return std::nullopt;
  };
  if (exceedsMaxDepth(content))
    return rejectMessage(nullptr, ErrorCode::ParseError,
                         "the JSON is nested more than " + llvm::Twine(maxJsonDepth) + " deep");
  llvm::Expected<json::Value> value = json::parse(content);
  if (!value)
    return rejectMessage(nullptr, ErrorCode::ParseError,
                         "invalid JSON: " + llvm::toString(value.takeError()));
  json::Object *object = value->getAsObject();
  if (!object)
    return rejectMessage(nullptr, ErrorCode::InvalidRequest, "a message must be an object");
  if (!object->get("method") && (object->get("result") || object->get("error")))
    return std::nullopt;

  Message message;
  if (const json::Value *id = object->get("id")) {
    if (!id->getAsInteger() && !id->getAsString())
      return rejectMessage(nullptr, ErrorCode::InvalidRequest,
                           "'id' must be an integer or a string");
    message.id = *id;
  }
  const std::optional<llvm::StringRef> method = object->getString("method");
  if (!method || object->getString("jsonrpc") != "2.0")
    return rejectMessage(message.id.value_or(nullptr), ErrorCode::InvalidRequest,
                         method ? "'jsonrpc' must be \"2.0\"" : "'method' must be a string");
  message.method = *method;
  if (json::Value *params = object->get("params"))
    message.params = std::move(*params);
  return message;
}

void writeResponse(llvm::raw_ostream &out, const json::Value &id,
                   llvm::function_ref<llvm::Error(json::OStream &)> writeResult) {
  std::string result;
  llvm::raw_string_ostream resultStream(result);
  resultStream.SetBuffered(); // The writer emits single characters.
  json::OStream stream(resultStream);
  llvm::Error error = writeResult(stream);
  if (error)
    stream.value(nullptr); // The destructor of `stream` requires a value.
  resultStream.flush();
  if (error) {
    writeErrorResponse(out, id, std::move(error));
    return;
  }
  writeMessage(out, [&](json::OStream &message) {
    message.attribute("id", id);
    message.attributeBegin("result");
    message.rawValue(result);
    message.attributeEnd();
  });
}

void writeErrorResponse(llvm::raw_ostream &out, const json::Value &id, llvm::Error error) {
  ErrorCode code = ErrorCode::RequestFailed;
  std::string text;
  llvm::handleAllErrors(
      std::move(error),
      [&](const protocol::LSPError &protocolError) {
        code = protocolError.code;
        text = protocolError.message;
      },
      [&](const llvm::ErrorInfoBase &otherError) { text = otherError.message(); });
  writeMessage(out, [&](json::OStream &message) {
    message.attribute("id", id);
    message.attribute(
        "error", json::Object{{"code", std::to_underlying(code)}, {"message", repairUtf8(text)}});
  });
}

void writeNotification(llvm::raw_ostream &out, llvm::StringRef method,
                       llvm::function_ref<void(json::OStream &)> writeParams) {
  writeMessage(out, [&](json::OStream &message) {
    message.attribute("method", method);
    message.attributeObject("params", [&] { writeParams(message); });
  });
}

} // namespace dtiger::lsp

// The runtime cannot use LLVM's JSON writer, and must not allocate. JSON must be valid UTF-8, so
// each invalid byte of a path or a message is replaced with U+FFFD.
#include "runtime/errors/JsonReport.h"

#include "runtime/io/StandardIO.h"

#include <bit>
#include <cstdio>
#include <string_view>

namespace dtiger::runtime {
namespace {

/// Returns the size of the UTF-8 sequence at the start of the C string `text`, or 0 if it is
/// invalid.
int getSequenceSize(const char *text) {
  const int size = std::countl_one(static_cast<uint8_t>(text[0]));
  if (size == 0)
    return 1;
  if (size == 1 || size > 4)
    return 0;
  char32_t code = text[0] & (0x7f >> size);
  for (int index = 1; index < size; ++index) {
    if ((text[index] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (text[index] & 0x3f);
  }
  constexpr char32_t minCodeBySize[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool isSurrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= minCodeBySize[size] && code <= 0x10ffff && !isSurrogate ? size : 0;
}

class JsonWriter {
public:
  void writeRaw(std::string_view text) {
    for (const char byte : text) {
      buffer[size++] = byte;
      if (size == sizeof buffer || byte == '\n') {
        tryWriteError(buffer, size);
        size = 0;
      }
    }
  }

  /// Writes `prefix` unescaped, and then `number`.
  void writeNumber(std::string_view prefix, size_t number) {
    writeRaw(prefix);
    writeFormatted("%zu", number);
  }

  /// Writes `prefix` unescaped, and then `text` as a string.
  void writeString(std::string_view prefix, const char *text) {
    writeRaw(prefix);
    writeRaw("\"");
    while (*text) {
      const size_t sequenceSize = getSequenceSize(text);
      const auto byte = static_cast<uint8_t>(*text);
      if (sequenceSize == 0)
        writeRaw("\\ufffd");
      else if (byte < ' ' || byte == 0x7f)
        writeFormatted("\\u%04zx", byte);
      else if (byte == '"' || byte == '\\')
        writeRaw(byte == '"' ? "\\\"" : "\\\\");
      else
        writeRaw({text, sequenceSize});
      text += sequenceSize == 0 ? 1 : sequenceSize;
    }
    writeRaw("\"");
  }

  void writeLineAndColumn(std::string_view prefix, SourceLocation location) {
    writeRaw(prefix);
    writeNumber(R"("line":)", location.line);
    writeNumber(R"(,"column":)", location.column);
  }

private:
  void writeFormatted(const char *format, size_t number) {
    char text[sizeof "18446744073709551615"];
    std::snprintf(text, sizeof text, format, number);
    writeRaw(text);
  }

  char buffer[4096];
  size_t size = 0;
};

} // namespace

void printJsonReport(SourceLocation location, const char *message, const Backtrace &backtrace) {
  beginErrorLine();
  JsonWriter json;
  json.writeRaw(R"({"name":"RuntimeError","severity":"error","range":)");
  if (location.file) {
    json.writeString(R"({"file":)", location.file);
    json.writeLineAndColumn(R"(,"begin":{)", location);
    json.writeLineAndColumn(R"(},"end":{)", location);
    json.writeRaw("}}");
  } else {
    json.writeRaw("null");
  }
  json.writeString(R"(,"message":)", message);
  json.writeRaw(R"(,"notes":[],"backtrace":[)");
  for (const BacktraceEntry &entry : backtrace) {
    json.writeRaw(&entry == backtrace.begin() ? "{" : ",{");
    if (entry.function) {
      json.writeString(R"("function":)", entry.function);
      json.writeString(R"(,"file":)", entry.location.file);
      json.writeLineAndColumn(",", entry.location);
    }
    json.writeNumber(entry.function ? R"(,"count":)" : R"("omitted":)", entry.callCount);
    json.writeRaw("}");
  }
  json.writeRaw("]}\n");
}

} // namespace dtiger::runtime

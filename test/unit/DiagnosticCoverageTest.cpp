// Every diagnostic in Diagnostics.def must be expected by a lit test, which fails unless the
// compiler emits it.
#include "FrontendTestUtils.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <catch2/catch.hpp>

using namespace dtiger;
using llvm::StringRef;

namespace {

struct DiagnosticDefinition {
  StringRef name;
  const char *text;
};

constexpr DiagnosticDefinition definitions[] = {
#define DIAG_ERROR(name, status, text) {#name, text},
#define DIAG_WARNING(name, level, text) {#name, text},
#define DIAG_NOTE(name, text) {#name, text},
#include "dtiger/support/Diagnostics.def"
};

/// Returns the messages in `expected-error {{...}}` comments and on FileCheck lines.
std::vector<std::string> collectExpectedMessages() {
  std::vector<std::string> messages;
  for (const test::ProjectFile &file : test::readProjectFiles("test", {".tig", ".test"})) {
    for (StringRef line : llvm::split(file.text, '\n')) {
      if (line.contains("expected-"))
        messages.push_back(line.split(" {{").second.rsplit("}}").first.str());
      else if (!line.contains("-NOT:"))
        for (StringRef label : {"error: ", "warning: ", "note: "})
          if (line.contains(label))
            messages.push_back(line.split(label).second.str());
    }
  }
  return messages;
}

/// Returns whether `message` matches `definition.text` with any text substituted for the arguments.
bool matchesDefinition(const DiagnosticDefinition &definition, StringRef message) {
  const std::string pattern =
      llvm::formatv(/*Validate=*/false, definition.text, '\1', '\1', '\1', '\1');
  llvm::SmallVector<StringRef> segments;
  StringRef(pattern).split(segments, '\1');
  if (!message.consume_front(segments.front()))
    return false;
  return llvm::all_of(llvm::drop_begin(segments), [&](StringRef segment) {
    size_t offset = message.find(segment);
    message = message.substr(offset).substr(segment.size());
    return offset != StringRef::npos;
  });
}

} // namespace

TEST_CASE("a test expects each diagnostic") {
  const std::vector<std::string> messages = collectExpectedMessages();
  for (const DiagnosticDefinition &definition : definitions) {
    INFO("no test expects " << definition.name.str() << ": " << definition.text);
    CHECK(llvm::any_of(messages,
                       [&](StringRef message) { return matchesDefinition(definition, message); }));
  }
}

// Tests the line numbers, column numbers and source order that SourceManager computes.
#include "dtiger/support/SourceManager.h"

#include <catch2/catch.hpp>

using namespace dtiger;

namespace {

const SourceFile &addSourceFile(SourceManager &sources, llvm::StringRef text) {
  return sources.addFile("file.tig", llvm::MemoryBuffer::getMemBufferCopy(text));
}

} // namespace

TEST_CASE("LF, CRLF and CR each terminate a line, and a byte order mark occupies no column") {
  SourceManager sources;
  const SourceFile &file = addSourceFile(sources, "\xEF\xBB\xBF"
                                                  "a\nb\r\nc\r\rde");
  SourceLoc start = sources.enterFile(file);
  auto [letter, expectedLine, expectedColumn] = GENERATE(table<char, unsigned, unsigned>(
      {{'a', 1, 1}, {'b', 2, 1}, {'c', 3, 1}, {'d', 5, 1}, {'e', 5, 2}}));
  Position position = sources.getPosition(start + file.getText().find(letter));
  CHECK(position.line == expectedLine);
  CHECK(position.column == expectedColumn);
  CHECK(file.getLineText(expectedLine).back() == (letter == 'd' ? 'e' : letter));
}

TEST_CASE("imported text is ordered at the location of its import") {
  SourceManager sources;
  SourceLoc mainStart = sources.enterFile(addSourceFile(sources, "0123456789"));
  const SourceFile &importedFile = addSourceFile(sources, "abc");
  SourceLoc secondInstance = sources.enterFile(importedFile, mainStart + 6);
  SourceLoc firstInstance = sources.enterFile(importedFile, mainStart + 2);
  std::vector<SourceLoc> expectedOrder{mainStart + 2, firstInstance,  firstInstance + 3,
                                       mainStart + 3, secondInstance, mainStart + 7};
  for (size_t i = 0; i < expectedOrder.size(); ++i)
    for (size_t j = 0; j < expectedOrder.size(); ++j)
      CHECK(sources.isBefore(expectedOrder[i], expectedOrder[j]) == (i < j));
}

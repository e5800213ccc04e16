// Tests which phases `CompilerInstance` runs, and which file system it reads.
#include "dtiger/frontend/CompilerInstance.h"

#include <catch2/catch.hpp>

#include <vector>

using namespace dtiger;
using enum FrontendPhase;

namespace {

std::vector<FrontendPhase> recordPhases(llvm::StringRef source, FrontendOptions options) {
  std::vector<FrontendPhase> phases;
  options.onPhaseBegin = [&](FrontendPhase phase) { phases.push_back(phase); };
  CompilerInstance().compileSource(source, "test.tig", options);
  return phases;
}

} // namespace

TEST_CASE("the front-end phases run in order, up to lastPhase") {
  CHECK(recordPhases("1", {}) == std::vector{Read, Parse, Bind, CheckTypes, FindEscapes});
  CHECK(recordPhases("1", {.lastPhase = Parse}) == std::vector{Read, Parse});
  CHECK(recordPhases("1", {.skipsTypeChecking = true}) ==
        std::vector{Read, Parse, Bind, FindEscapes});
}

TEST_CASE("a syntax error skips only escape analysis") {
  CHECK(recordPhases("1 +", {}) == std::vector{Read, Parse, Bind, CheckTypes});
}

TEST_CASE("the main file and its imports are read from the specified file system") {
  auto fileSystem = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  fileSystem->addFile("/project/main.tig", 0,
                      llvm::MemoryBuffer::getMemBuffer(R"(let import "one.tih" in one() end)"));
  fileSystem->addFile("/project/one.tih", 0,
                      llvm::MemoryBuffer::getMemBuffer("function one(): int = 1"));
  FrontendOptions options;
  options.parseOptions.fileSystem = fileSystem;
  CompilerInstance compiler;
  REQUIRE(compiler.compileFile("/project/main.tig", options));
  CHECK(compiler.getProgram().main->body->type->isInt());
  CHECK(!CompilerInstance().compileFile(DTIGER_SOURCE_DIR "/CMakeLists.txt",
                                        {.parseOptions = options.parseOptions, .lastPhase = Read}));
}

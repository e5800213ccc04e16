// The `Options` that command lines resolve to. The texts of usage errors are in
// test/driver/usage.test.
#include "dtiger/driver/Options.h"

#include "llvm/ADT/StringExtras.h"

#include <catch2/catch.hpp>

using namespace dtiger;
using Strings = std::vector<std::string>;

namespace {

Options parseCommandLine(llvm::StringRef commandLine,
                         ExitStatus expectedStatus = ExitStatus::Success) {
  SourceManager sources;
  Diagnostics diagnostics(sources);
  Strings arguments;
  for (llvm::StringRef argument : llvm::split(commandLine, ' '))
    arguments.push_back(argument.str());
  Options options = parseOptions(arguments, diagnostics);
  INFO(commandLine.str());
  CHECK(diagnostics.getExitStatus() == expectedStatus);
  return options;
}

} // namespace

TEST_CASE("options select the action and the last phase") {
  using enum ActionKind;
  using enum Phase;
  auto [commandLine, action, lastPhase] = GENERATE(table<const char *, ActionKind, Phase>({
      {"p.tig", LinkExecutable, GenerateCode},
      {"p.o", LinkExecutable, GenerateCode},
      {"-c -c p.tig", EmitObject, GenerateCode},
      {"p.tig -o p.o", EmitObject, GenerateCode},
      {"p.tig -lm -o p.o", LinkExecutable, GenerateCode},
      {"-t p.tig -o p.o", Check, CheckTypes},
      {"-i --object p p.tig", EmitObject, GenerateCode},
      {"--run p.tig helper.c libx.so.1.2", Run, GenerateCode},
      {"-S -emit-llvm p.tig", EmitLLVM, GenerateIR},
      {"--run -", Run, GenerateCode},
      {"-t -e p.tig", Run, GenerateCode},
      {"-fsyntax-only -c p.tig", Check, CheckTypes},
      {"-t -b p.tig", Check, CheckTypes},
      {"-bv --dump-ast p.tig", Dump, Bind},
      {"--dump-ast p.tig", Dump, Parse},
      {"--trace-lexer p.tig", Check, Parse},
      {"--trace-lexer -c p.tig", EmitObject, GenerateCode},
      {"-S --dump-cfg p.tig", Dump, GenerateIR},
      {"--dump-regalloc p.tig", Dump, GenerateCode},
  }));
  const Options options = parseCommandLine(commandLine);
  CHECK(options.action == action);
  CHECK(options.lastPhase == lastPhase);
}

TEST_CASE("values may be joined or separate") {
  Options options =
      parseCommandLine("-Ia -I b -oout -lm -l z -Llib -mllvm -print-after-all -march=native "
                       "-ferror-limit=0 -MFp.d -Wl,-z,now x.c p.tig y.o");
  CHECK(options.importDirectories == Strings{"a", "b"});
  CHECK(options.outputPath == "out");
  CHECK(options.libraryDirectories == Strings{"lib"});
  CHECK(options.llvmArguments == Strings{"-print-after-all"});
  CHECK(options.cpu == "native");
  CHECK(options.diagnostics.errorLimit == 0);
  CHECK(options.dependencyFile == "p.d");
  CHECK(options.sourcePath == "p.tig");
  using enum LinkInput::Kind;
  CHECK(
      options.linkInputs ==
      std::vector<LinkInput>{
          {Library, "m"}, {Library, "z"}, {LinkerOptions, "-z,now"}, {File, "x.c"}, {File, "y.o"}});
}

TEST_CASE("an optional value does not consume the next argument") {
  CHECK(parseCommandLine("--dump-frames p.tig").dumpFramesFormat == DumpFormat::Text);
  CHECK(parseCommandLine("--dump-frames=dot p.tig").dumpFramesFormat == DumpFormat::Dot);
  CHECK(parseCommandLine("-O p.tig").optLevel == 1U);
  CHECK(parseCommandLine("-O3 -O0 p.tig").optLevel == 0U);
  CHECK(parseCommandLine("p.tig").optLevel == 2U);
  CHECK(parseCommandLine("-emit-llvm p.tig").optLevel == 0U);
}

TEST_CASE("a value or a file may start with a hyphen") {
  CHECK(parseCommandLine("-o - -S p.tig").outputPath == "-");
  CHECK(parseCommandLine("-o -x p.tig").outputPath == "-x");
  CHECK(parseCommandLine("-- -c").sourcePath == "-c");
}

TEST_CASE("invalid or conflicting options are usage errors") {
  std::string flags = GENERATE("-O4", "-Os", "-std", "-std=", "--dump", "--dump-ast=", "--run=1",
                               "-bx", "-Wl,", "-S --object p", "-=", "-color", "-o -c", "-e --run",
                               "---", "--0", "-ferror-limit=-1", "-ferror-limit=9999999999",
                               "-masm=arm", "-c -S", "--run -o p", "-t -c -emit-llvm");
  parseCommandLine(flags + " p.tig", ExitStatus::Usage);
}

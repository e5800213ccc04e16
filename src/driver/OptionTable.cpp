// Every option of the command line, with its help text, and the formatting of --help.
#include "OptionTable.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <utility>

namespace dtiger {
namespace {

using enum ValueStyle;
using llvm::StringRef;

template <auto Flag> void setFlag(ParsedArguments &parsed, StringRef) { parsed.*Flag = true; }
template <auto Field> void storeValue(ParsedArguments &parsed, StringRef value) {
  parsed.*Field = value.str();
}
template <auto Field> void storeNumber(ParsedArguments &parsed, StringRef value) {
  llvm::to_integer(value, (parsed.*Field).emplace(), 10);
}
template <auto List> void appendValue(ParsedArguments &parsed, StringRef value) {
  (parsed.*List).push_back(value.str());
}
template <LinkInput::Kind Kind> void addLinkInput(ParsedArguments &parsed, StringRef value) {
  parsed.linkInputs.push_back({Kind, value.str()});
}
template <bool NeedsEscaping> void addDependencyTarget(ParsedArguments &parsed, StringRef value) {
  parsed.dependencyTargets.push_back({value.str(), NeedsEscaping});
}
template <auto Flag> void setDiagnosticFlag(ParsedArguments &parsed, StringRef) {
  parsed.diagnostics.*Flag = true;
}
template <ActionKind Query> void setQuery(ParsedArguments &parsed, StringRef) {
  parsed.queryAction = Query;
}
template <Phase LastPhase> void setStopPhase(ParsedArguments &parsed, StringRef) {
  parsed.stopPhase = std::max(parsed.stopPhase.value_or(LastPhase), LastPhase);
}
template <auto Flag, Phase LastPhase> void enableDump(ParsedArguments &parsed, StringRef) {
  parsed.*Flag = true;
  setStopPhase<LastPhase>(parsed, {});
}
template <auto Format, Phase LastPhase>
void setDumpFormat(ParsedArguments &parsed, StringRef value) {
  parsed.*Format = value == "dot" ? DumpFormat::Dot : DumpFormat::Text;
  setStopPhase<LastPhase>(parsed, {});
}

constexpr StringRef actionSection = "Actions and outputs";
constexpr StringRef languageSection = "Language";
constexpr StringRef codeGenSection = "Generated code";
constexpr StringRef linkSection = "Linking";
constexpr StringRef diagnosticSection = "Diagnostics";
constexpr StringRef dumpSection = "Inspecting the phases";
constexpr StringRef querySection = "About dtiger";

// clang-format off
constexpr OptionInfo optionTable[] = {
  {actionSection, "-o", JoinedOrSeparate, "FILE", "Write the output to FILE; '-' is standard output",
   storeValue<&ParsedArguments::explicitOutput>},
  {actionSection, "-c", None, "", "Generate an object file",
   [](ParsedArguments &parsed, StringRef) { parsed.actionOptions.push_back({ActionKind::EmitObject, "-c"}); }},
  {actionSection, "--object", Separate, "FILE", "Generate the object file FILE, even with -b, -t or -i",
   [](ParsedArguments &parsed, StringRef value) {
     parsed.actionOptions.push_back({ActionKind::EmitObject, "--object"});
     parsed.explicitOutput = value.str();
     parsed.hasObjectOption = true;
   }},
  {actionSection, "-S", None, "", "Generate an assembly file",
   [](ParsedArguments &parsed, StringRef) { parsed.actionOptions.push_back({ActionKind::EmitAssembly, "-S"}); }},
  {actionSection, "-emit-llvm", None, "", "Print LLVM IR, unoptimised unless an -O is given",
   [](ParsedArguments &parsed, StringRef) { parsed.actionOptions.push_back({ActionKind::EmitLLVM, "-emit-llvm"}); }},
  {actionSection, "--run", None, "", "Compile and run the program, and leave no file",
   [](ParsedArguments &parsed, StringRef) { parsed.actionOptions.push_back({ActionKind::Run, "--run"}); }},
  {actionSection, "-e --eval", None, "", "Run a program of type int and print its value",
   [](ParsedArguments &parsed, StringRef) {
     parsed.actionOptions.push_back({ActionKind::Run, "-e"});
     parsed.printsResult = true;
   }},
  {actionSection, "-t --type -fsyntax-only", None, "", "Only check the program",
   setStopPhase<Phase::CheckTypes>},
  {actionSection, "-MD -MMD", None, "", "Also write the imports as a Make dependency file",
   setFlag<&ParsedArguments::writesDependencies>},
  {actionSection, "-MF", JoinedOrSeparate, "FILE", "Write that dependency file to FILE",
   storeValue<&Options::dependencyFile>},
  {actionSection, "-MT", JoinedOrSeparate, "TARGET", "In that file, use TARGET in place of the output's name",
   addDependencyTarget<false>},
  {actionSection, "-MQ", JoinedOrSeparate, "TARGET", "The same, with Make's special characters escaped",
   addDependencyTarget<true>},
  {actionSection, "-MP", None, "", "In that file, add a phony target for each import",
   setFlag<&Options::addPhonyTargets>},

  {languageSection, "-I", JoinedOrSeparate, "DIR", "Also search DIR for imports and C headers", appendValue<&Options::importDirectories>},
  {languageSection, "-std", Equals, "tiger|epita", "Select the dialect; the default is tiger",
   [](ParsedArguments &parsed, StringRef value) {
     parsed.dialect = value == "epita" ? Dialect::Epita : Dialect::Standard;
   }},
  {languageSection, "--restricted", None, "", "Reject C primitives, file functions and imports from other directories",
   setFlag<&Options::isRestricted>},

  {codeGenSection, "-O", OptionalJoined, "0|1|2|3", "Optimise at this level; the default is 2, and -O is -O1",
   [](ParsedArguments &parsed, StringRef value) { parsed.explicitOptLevel = value[0] - '0'; }, "1"},
  {codeGenSection, "-g", None, "", "Add debug information", setFlag<&Options::debugInfo>},
  {codeGenSection, "-fdebug-prefix-map", Equals, "OLD=NEW", "In debug information, replace the path prefix OLD by NEW",
   appendValue<&Options::debugPrefixMap>},
  {codeGenSection, "--target", Separate, "TRIPLE", "Generate code for TRIPLE; the default is the host",
   storeValue<&ParsedArguments::targetName>},
  {codeGenSection, "-fno-omit-frame-pointer", None, "", "Keep frame pointers, for a profiler's call graphs",
   setFlag<&Options::keepsFramePointer>},
  {codeGenSection, "-fno-inline", None, "", "Inline no function of the program", setFlag<&Options::disablesInlining>},
  {codeGenSection, "-march", Equals, "CPU", "Generate code for CPU; 'native' is the host CPU",
   storeValue<&Options::cpu>},
  {codeGenSection, "-regalloc", Equals, "default|coloring", "Select the register allocator",
   [](ParsedArguments &parsed, StringRef value) { parsed.coloringAllocator = value == "coloring"; }},
  {codeGenSection, "--registers", Equals, "K", "Allocate only K registers, with -regalloc=coloring",
   storeNumber<&Options::registerLimit>},
  {codeGenSection, "-masm", Equals, "att|intel", "Select the x86-64 assembly syntax",
   [](ParsedArguments &parsed, StringRef value) { parsed.intelSyntax = value == "intel"; }},
  {codeGenSection, "-fverbose-asm", None, "", "Show each source line above its assembly or IR",
   setFlag<&Options::verboseAssembly>},
  {codeGenSection, "-j", JoinedOrSeparate, "N", "Use at most N threads; 0, the default, is the number of usable CPUs",
   storeNumber<&Options::threadCount>},
  {codeGenSection, "-fpartitions", Equals, "K", "Without -g, use K partitions, up to 16; the default depends on the size",
   storeNumber<&Options::partitionCount>},
  {codeGenSection, "-mllvm", Separate, "OPTION", "Pass OPTION to LLVM", appendValue<&Options::llvmArguments>},

  {linkSection, "-l", JoinedOrSeparate, "NAME", "Link with the library NAME",
   addLinkInput<LinkInput::Kind::Library>},
  {linkSection, "-L", JoinedOrSeparate, "DIR", "Also search DIR for libraries", appendValue<&Options::libraryDirectories>},
  {linkSection, "-Wl,", Joined, "OPTIONS", "Pass the comma-separated OPTIONS to the linker",
   addLinkInput<LinkInput::Kind::LinkerOptions>},
  {linkSection, "-static", None, "", "Link the C library statically", setFlag<&Options::linksStatically>},
  {linkSection, "--sysroot", Separate, "DIR", "Use the C library that is installed under DIR", storeValue<&Options::sysroot>},

  {diagnosticSection, "-Wall", None, "", "Also warn of unused declarations and unreachable code",
   setDiagnosticFlag<&DiagnosticOptions::allWarnings>},
  {diagnosticSection, "-W", Joined, "NAME", "Enable the warning NAME; -Wno-NAME disables it",
   [](ParsedArguments &parsed, StringRef name) {
     const bool isEnabled = !name.consume_front("no-");
     if (const std::optional<DiagID> warning = findWarning(name))
       parsed.diagnostics.warningOverrides[*warning] = isEnabled;
   }},
  {diagnosticSection, "-Werror", None, "", "Treat warnings as errors",
   setDiagnosticFlag<&DiagnosticOptions::warningsAreErrors>},
  {diagnosticSection, "-w", None, "", "Suppress all warnings", setDiagnosticFlag<&DiagnosticOptions::noWarnings>},
  {diagnosticSection, "-ferror-limit", Equals, "N", "Stop after N errors; the default is 20, and 0 is no limit",
   [](ParsedArguments &parsed, StringRef value) { llvm::to_integer(value, parsed.diagnostics.errorLimit, 10); }},
  {diagnosticSection, "-fdiagnostics-format", Equals, "text|json", "Select the format of diagnostics",
   [](ParsedArguments &parsed, StringRef value) {
     parsed.diagnosticFormat = value == "json" ? DiagnosticFormat::Json : DiagnosticFormat::Text;
   }},
  {diagnosticSection, "-fcolor-diagnostics", None, "", "Colour diagnostics even if not on a terminal",
   [](ParsedArguments &parsed, StringRef) { parsed.useColor = true; }},
  {diagnosticSection, "-fno-color-diagnostics", None, "", "Never colour diagnostics",
   [](ParsedArguments &parsed, StringRef) { parsed.useColor = false; }},

  {dumpSection, "--explore", None, "", "Write an HTML page that links the source to every phase",
   [](ParsedArguments &parsed, StringRef) { parsed.actionOptions.push_back({ActionKind::Explore, "--explore"}); }},
  {dumpSection, "-b --bind", None, "", "Stop after binding names", setStopPhase<Phase::Bind>},
  {dumpSection, "-i --irgen", None, "", "Stop after generating IR", setStopPhase<Phase::GenerateIR>},
  {dumpSection, "--trace-lexer", None, "", "Print each token", setFlag<&Options::traceLexer>},
  {dumpSection, "--trace-parser", None, "", "Print each shift and reduction", setFlag<&Options::traceParser>},
  {dumpSection, "--dump-ast", OptionalEquals, "dot", "Print the AST as Tiger or DOT; -t adds types",
   setDumpFormat<&Options::dumpASTFormat, Phase::Parse>, "text"},
  {dumpSection, "-v --verbose", None, "", "With --dump-ast and -b or -t, show bindings and escapes",
   setFlag<&Options::verbose>},
  {dumpSection, "--dump-frames", OptionalEquals, "dot", "Print the frames and static links as text or DOT",
   setDumpFormat<&Options::dumpFramesFormat, Phase::GenerateIR>, "text"},
  {dumpSection, "--dump-ir", None, "", "Print LLVM IR", enableDump<&Options::dumpIR, Phase::GenerateIR>},
  {dumpSection, "--dump-cfg", None, "", "Print the control-flow graphs as DOT",
   enableDump<&Options::dumpCfg, Phase::GenerateIR>},
  {dumpSection, "--dump-regalloc", OptionalEquals, "text", "Print register colouring as a DOT graph or as text",
   setDumpFormat<&Options::dumpRegallocFormat, Phase::GenerateCode>, "dot"},
  {dumpSection, "--function", Separate, "NAME", "Limit a dump, -emit-llvm or --explore to a function, such as f.g",
   storeValue<&Options::functionFilter>},
  {dumpSection, "-ftime-report", None, "", "Print the time of each phase", setFlag<&Options::timeReport>},

  {querySection, "-h --help", None, "", "Print this list", setQuery<ActionKind::PrintHelp>},
  {querySection, "--version", None, "", "Print the version", setQuery<ActionKind::PrintVersion>},
  {querySection, "--print-runtime", None, "", "Print the path of the target's runtime archive",
   setQuery<ActionKind::PrintRuntimePath>},
  {querySection, "--print-targets", None, "", "Print the triples that --target accepts",
   setQuery<ActionKind::PrintTargets>},
};
// clang-format on

} // namespace

llvm::ArrayRef<OptionInfo> getOptionTable() { return optionTable; }

std::string OptionInfo::formatSynopsis(StringRef spelling) const {
  switch (style) {
  case None: return spelling.str();
  case OptionalJoined: return (spelling + "[" + valueSyntax + "]").str();
  case Joined: return (spelling + valueSyntax).str();
  case JoinedOrSeparate:
  case Separate: return (spelling + " " + valueSyntax).str();
  case Equals: return (spelling + "=" + valueSyntax).str();
  case OptionalEquals: return (spelling + "[=" + valueSyntax + "]").str();
  }
  std::unreachable();
}

std::vector<OptionHelp> describeOptions() {
  std::vector<OptionHelp> descriptions;
  for (const OptionInfo &info : optionTable) {
    std::vector<std::string> synopses;
    for (StringRef spelling : info.getSpellings())
      synopses.push_back(info.formatSynopsis(spelling));
    descriptions.push_back({info.section, llvm::join(synopses, ", "), info.help});
  }
  return descriptions;
}

void printHelp(llvm::raw_ostream &out) {
  out << "Usage: " << usageLine << "\n\n"
      << "Compiles a Tiger program to an executable, a.out by default. '-' reads standard input.\n"
      << "'@FILE' reads more arguments from FILE. With --run, those after '--' are the "
         "program's.\n";
  StringRef section;
  for (const OptionHelp &option : describeOptions()) {
    if (std::exchange(section, option.section) != option.section)
      out << '\n' << section << ":\n";
    out << "  " << llvm::left_justify(option.synopsis, 31) << option.text << '\n';
  }
}

} // namespace dtiger

// The command line as plain data, with every default and interaction of options resolved. One table
// in OptionTable.cpp drives both the parser and the manual.
#pragma once

#include "dtiger/dump/DumpFormat.h"
#include "dtiger/ir/TargetABI.h"
#include "dtiger/link/Link.h"
#include "dtiger/support/DiagnosticPrinter.h"
#include "dtiger/support/Dialect.h"

#include <optional>
#include <string>
#include <vector>

namespace dtiger {

/// The action of an invocation. The enumerators are unordered.
enum class ActionKind : uint8_t {
  PrintHelp,
  PrintVersion,
  PrintRuntimePath,
  PrintTargets,
  Check,          ///< -b, -t, -i or a trace: only diagnostics.
  Dump,           ///< Any of the --dump options.
  Explore,        ///< --explore
  EmitLLVM,       ///< -emit-llvm
  EmitAssembly,   ///< -S
  EmitObject,     ///< -c, --object or `-o FILE.o`
  LinkExecutable, ///< The default.
  Run,            ///< --run or -e
};

/// The phases of the pipeline, in execution order.
enum class Phase : uint8_t { Parse, Bind, CheckTypes, GenerateIR, GenerateCode };

struct DependencyTarget {
  std::string name;
  bool needsEscaping; ///< False for -MT, whose value is in Make's syntax already.
};

struct Options {
  bool runsPhase(Phase phase) const { return phase <= lastPhase; }
  bool linksProgram() const {
    return action == ActionKind::LinkExecutable || action == ActionKind::Run;
  }
  bool dumpsRegalloc() const { return dumpRegallocFormat != DumpFormat::None; }
  bool generatesObject() const { return action == ActionKind::EmitObject || linksProgram(); }
  bool emitsMachineCode() const { return action == ActionKind::EmitAssembly || generatesObject(); }

  ActionKind action = ActionKind::LinkExecutable;
  Phase lastPhase = Phase::GenerateCode;
  bool printsResult = false; ///< -e
  /// The Tiger program, or "-". Absent with the `Print` actions, and if there is only linking.
  std::optional<std::string> sourcePath;
  std::string outputPath = "-"; ///< "-" is standard output.
  std::vector<std::string> responseFiles;
  std::vector<std::string> programArguments; ///< What follows `--` and the program, with `Run`.

  /// The .c, .s, .o, .a and .so files, -l and -Wl, in order. Has files only if `linksProgram`.
  std::vector<LinkInput> linkInputs;
  std::vector<std::string> libraryDirectories; ///< -L
  bool linksStatically = false;
  std::string sysroot; ///< Empty without --sysroot.

  std::optional<std::string> dependencyFile; ///< Absent if none is to be written.
  std::vector<DependencyTarget> dependencyTargets;
  bool addPhonyTargets = false; ///< -MP

  Dialect dialect = Dialect::Standard;
  std::vector<std::string> importDirectories;
  bool isRestricted = false;

  const TargetABI *target = &getHostABI(); ///< Never null.
  unsigned optLevel = 0;
  bool debugInfo = false;
  std::vector<std::string> debugPrefixMap; ///< Each entry is `OLD=NEW`.
  std::optional<std::string> cpu;          ///< -march
  bool intelSyntax = false;
  bool verboseAssembly = false;
  bool coloringAllocator = false;
  std::optional<unsigned> registerLimit;  ///< --registers
  bool keepsFramePointer = false;         ///< -fno-omit-frame-pointer
  bool disablesInlining = false;          ///< -fno-inline
  std::optional<unsigned> threadCount;    ///< -j
  std::optional<unsigned> partitionCount; ///< -fpartitions
  std::vector<std::string> llvmArguments;

  DumpFormat dumpASTFormat = DumpFormat::None;
  DumpFormat dumpFramesFormat = DumpFormat::None;
  bool dumpIR = false;
  bool dumpCfg = false;
  DumpFormat dumpRegallocFormat = DumpFormat::None;
  bool promotesVariables = false;            ///< --dump-regalloc without an -O.
  std::optional<std::string> functionFilter; ///< --function
  bool verbose = false;
  bool traceLexer = false;
  bool traceParser = false;
  bool timeReport = false;

  DiagnosticOptions diagnostics;
  DiagnosticFormat diagnosticFormat = DiagnosticFormat::Text;
};

/// Parses `arguments`, which exclude the program name. After a reported error only
/// `diagnosticFormat` of the result is valid.
Options parseOptions(const std::vector<std::string> &arguments, Diagnostics &diagnostics);

inline constexpr const char *usageLine =
    "dtiger [options] program.tig [file.c file.o file.a ...] [-- argument ...]";

/// An option's entry in --help and in the manual.
struct OptionHelp {
  llvm::StringRef section;
  std::string synopsis; ///< Such as "-t, --type" or "-o FILE".
  llvm::StringRef text;
};

/// Returns the options in the order of the manual, grouped by section.
std::vector<OptionHelp> describeOptions();
void printHelp(llvm::raw_ostream &out);

} // namespace dtiger

// The description of each command-line option, and the state that the options are parsed into.
#pragma once

#include "dtiger/driver/Options.h"

#include "llvm/ADT/StringExtras.h"

namespace dtiger {

/// The options as given. The members of `Options` that depend on several options are not set yet.
struct ParsedArguments : Options {
  struct ActionOption {
    ActionKind action;
    llvm::StringRef spelling;
  };
  std::vector<ActionOption> actionOptions; ///< Such as -c, -S and --run.
  std::optional<ActionKind> queryAction;   ///< --help, --version or a --print option.
  std::optional<Phase> stopPhase;          ///< The latest phase that -b, -t, -i or a dump needs.
  std::optional<std::string> explicitOutput;
  std::optional<unsigned> explicitOptLevel;
  std::optional<std::string> targetName;
  bool hasObjectOption = false; ///< --object
  bool writesDependencies = false;
  std::optional<bool> useColor;
};

enum class ValueStyle : uint8_t {
  None,             ///< `-c`
  OptionalJoined,   ///< `-O2` or `-O`
  Joined,           ///< `-Wl,-s`
  JoinedOrSeparate, ///< `-Idir` or `-I dir`
  Separate,         ///< `-mllvm X`, `--function NAME`, or either with `=`
  Equals,           ///< `-std=epita`
  OptionalEquals,   ///< `--dump-ast=dot` or `--dump-ast`
};

struct OptionInfo {
  auto getSpellings() const { return llvm::split(spellings, ' '); }
  /// Returns, for example, "-o FILE" or "--dump-ast[=dot]".
  std::string formatSynopsis(llvm::StringRef spelling) const;

  llvm::StringRef section;
  llvm::StringRef spellings; ///< Separated by spaces.
  ValueStyle style;
  /// A metavariable in capitals, or the only values allowed, separated by `|`.
  llvm::StringRef valueSyntax;
  llvm::StringRef help;
  void (*apply)(ParsedArguments &parsed, llvm::StringRef value);
  /// The value that is used if an optional value is omitted.
  llvm::StringRef implicitValue{};
};

llvm::ArrayRef<OptionInfo> getOptionTable();

} // namespace dtiger

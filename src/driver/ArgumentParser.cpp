// Registers the option table with Boost.Program_options, which matches the arguments. Options are
// applied in command-line order and may repeat, so there is no `variables_map`. An extra parser
// adds the two forms of GCC's that Boost lacks: an optional value that never takes the next
// argument, and a value joined to a long name, as in `-MFfile`.
#include "ArgumentParser.h"

#include "dtiger/support/TypoCorrection.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include <cerrno>
#include <cstring>
#include <ranges>

namespace dtiger {
namespace {

namespace po = boost::program_options;
using enum ValueStyle;
using llvm::StringRef;

StringRef getOptionName(StringRef spelling) { return spelling.trim("-,"); }
bool isShortOption(StringRef spelling) { return spelling.size() == 2; }

bool isValidValue(const OptionInfo &info, StringRef value) {
  unsigned number = 0;
  if (info.valueSyntax == "N")
    return llvm::to_integer(value, number, 10);
  if (info.valueSyntax == "K")
    return llvm::to_integer(value, number, 10) && number > 0;
  if (info.valueSyntax == "OLD=NEW")
    return value.contains('=');
  return llvm::isUpper(info.valueSyntax.front()) || value == info.implicitValue ||
         llvm::is_contained(llvm::split(info.valueSyntax, '|'), value);
}

bool isLinkInput(StringRef path) {
  return isSharedLibraryName(path) || isSourceFileName(path) ||
         llvm::is_contained({".o", ".a"}, llvm::sys::path::extension(path));
}

class ArgumentParser {
public:
  explicit ArgumentParser(Diagnostics &diagnostics) : diagnostics(diagnostics) {
    for (const OptionInfo &info : getOptionTable())
      for (const StringRef spelling : info.getSpellings()) {
        const StringRef name = getOptionName(spelling);
        optionsByName[name] = &info;
        description.add_options()(((isShortOption(spelling) ? "," : "") + name).str().c_str(),
                                  new po::untyped_value(/*zero_tokens=*/info.style == None));
      }
  }

  ParsedArguments parseCommandLine(const std::vector<std::string> &arguments) {
    const std::vector<std::string> expandedArguments = expandResponseFiles(arguments);
    const auto terminator = std::ranges::find(expandedArguments, "--");
    const std::vector<po::option> options = matchOptions({expandedArguments.begin(), terminator});
    runsProgram = std::ranges::any_of(options, [](const po::option &option) {
      return llvm::is_contained({"run", "e", "eval"}, getOptionName(option.string_key));
    });
    for (const po::option &option : options) {
      if (diagnostics.hasErrors())
        break;
      if (option.position_key >= 0)
        addInput(option.original_tokens.front());
      else
        applyOption(option);
    }
    if (syntaxError && !diagnostics.hasErrors())
      reportSyntaxError(*syntaxError);
    if (terminator != expandedArguments.end())
      for (const std::string &operand :
           std::ranges::subrange(std::next(terminator), expandedArguments.end()))
        addOperand(operand);
    return std::move(parsed);
  }

private:
  /// As in GCC, `@name` is an ordinary argument if there is no file `name`.
  std::vector<std::string> expandResponseFiles(const std::vector<std::string> &arguments) {
    const auto terminator = std::ranges::find(arguments, "--");
    llvm::SmallVector<const char *> expandedArguments;
    for (const std::string &argument : std::ranges::subrange(arguments.begin(), terminator)) {
      expandedArguments.push_back(argument.c_str());
      if (argument.starts_with('@'))
        parsed.responseFiles.push_back(argument.substr(1));
    }
    if (parsed.responseFiles.empty())
      return arguments;
    llvm::BumpPtrAllocator allocator;
    llvm::cl::ExpansionContext context(allocator, llvm::cl::TokenizeGNUCommandLine);
    if (llvm::Error error = context.expandResponseFiles(expandedArguments))
      diagnostics.report(DiagID::BadResponseFile, {}, llvm::toString(std::move(error)));
    std::vector<std::string> result(expandedArguments.begin(), expandedArguments.end());
    result.insert(result.end(), terminator, arguments.end());
    return result;
  }

  /// After a syntax error, returns the options before it, which select the diagnostic's format.
  std::vector<po::option> matchOptions(const std::vector<std::string> &arguments) {
    using namespace po::command_line_style;
    try {
      return po::command_line_parser(arguments)
          .options(description)
          .style((unix_style ^ allow_guessing) | allow_long_disguise)
          .extra_parser([this](const std::string &argument) { return matchGCCForm(argument); })
          .allow_unregistered()
          .run()
          .options;
    } catch (const po::error_with_option_name &error) {
      const auto invalidArgument = std::ranges::find(arguments, currentArgument);
      std::string argument = currentArgument;
      std::vector<po::option> precedingOptions = matchOptions({arguments.begin(), invalidArgument});
      syntaxError = {error.get_option_name(), std::move(argument)};
      return precedingOptions;
    }
  }

  /// Returns Boost's key and the value, or an empty key to leave `argument` to Boost.
  std::pair<std::string, std::string> matchGCCForm(StringRef argument) {
    currentArgument = argument;
    for (const OptionInfo &info : getOptionTable()) {
      StringRef value = argument.ltrim('-');
      if (value == argument || !value.consume_front(info.spellings.ltrim('-')))
        continue;
      const bool isShort = isShortOption(info.spellings);
      const std::string key = (isShort ? info.spellings : getOptionName(info.spellings)).str();
      if (value.empty() && !info.implicitValue.empty())
        return {key, info.implicitValue.str()};
      if (!value.empty() && !isShort && (info.style == Joined || info.style == JoinedOrSeparate))
        return {key, value.str()};
    }
    return {};
  }

  void applyOption(const po::option &option) {
    const std::vector<std::string> &tokens = option.original_tokens;
    if (option.unregistered) {
      reportUnknownOption(tokens.empty() ? option.string_key : tokens.front());
      return;
    }
    const OptionInfo &info = *optionsByName.at(getOptionName(option.string_key));
    const StringRef value = option.value.empty() ? StringRef() : option.value.front();
    if (info.style == None) {
      info.apply(parsed, value);
      return;
    }
    // Only flags may be bundled: `-color` is not `-c -o lor`.
    if (isShortOption(info.spellings) && !tokens.empty() &&
        !tokens.front().starts_with(info.spellings)) {
      reportUnknownOption(tokens.front());
      return;
    }
    if (value.empty() ||
        (tokens.size() > 1 && info.style != Separate && info.style != JoinedOrSeparate))
      reportMissingValue(info);
    else if (info.spellings == "-W" &&
             !findWarning(value.drop_front(value.starts_with("no-") ? 3 : 0)))
      reportUnknownOption(tokens.front());
    else if (!isValidValue(info, value))
      diagnostics.report(DiagID::BadOptionValue, {}, value, info.formatSynopsis(info.spellings));
    else
      info.apply(parsed, value);
  }

  void addInput(const std::string &path) {
    if (isLinkInput(path))
      parsed.linkInputs.push_back({LinkInput::Kind::File, path});
    else if (path.starts_with('@') && !llvm::sys::fs::exists(path))
      diagnostics.report(DiagID::CannotRead, {}, path.substr(1), std::strerror(ENOENT));
    else if (!parsed.sourcePath)
      parsed.sourcePath = path;
    else if (Diagnostic &error =
                 diagnostics.report(DiagID::SeveralPrograms, {}, *parsed.sourcePath, path);
             runsProgram)
      error.addNote(DiagID::ArgumentsFollowTerminator, {});
  }

  /// Adds `operand`, which follows `--`, to `programArguments` if a program to run has been
  /// specified, and otherwise to the input files.
  void addOperand(const std::string &operand) {
    if (diagnostics.hasErrors())
      return;
    // An object or assembly file may be a compiled Tiger program, or only define its primitives.
    const bool mayHaveCompiledProgram =
        std::ranges::any_of(parsed.linkInputs, [](const LinkInput &input) {
          return input.isFile() &&
                 llvm::is_contained({".o", ".s"}, llvm::sys::path::extension(input.value));
        });
    const bool hasProgram = parsed.sourcePath || !parsed.programArguments.empty() ||
                            (mayHaveCompiledProgram && !operand.ends_with(".tig"));
    if (runsProgram && hasProgram)
      parsed.programArguments.push_back(operand);
    else
      addInput(operand);
  }

  struct SyntaxError {
    std::string option;
    std::string argument;
  };

  void reportSyntaxError(const SyntaxError &error) {
    const OptionInfo *info =
        optionsByName.lookup(getOptionName(StringRef(error.option).split('=').first));
    if (info && info->style != None)
      reportMissingValue(*info);
    else
      reportUnknownOption(error.argument);
  }

  void reportMissingValue(const OptionInfo &info) {
    diagnostics.report(DiagID::MissingOptionValue, {}, info.spellings,
                       info.formatSynopsis(info.spellings));
  }

  void reportUnknownOption(StringRef argument) {
    const StringRef name = getOptionName(argument.split('=').first);
    TypoCorrector<StringRef> typoCorrector(name);
    for (const OptionInfo &info : getOptionTable())
      for (const StringRef spelling : info.getSpellings())
        if (!isShortOption(spelling) && getOptionName(spelling) != name)
          typoCorrector.addCandidate(getOptionName(spelling), spelling);
    std::vector<std::string> warningOptions;
    for (const DiagID warning : getWarnings())
      warningOptions.push_back((name.starts_with("Wno") ? "-Wno-" : "-W") +
                               getWarningOptionName(warning));
    for (const std::string &spelling : warningOptions)
      typoCorrector.addCandidate(getOptionName(spelling), spelling);
    diagnostics.report(typoCorrector.getBestCandidate().empty() ? DiagID::UnknownOption
                                                                : DiagID::MisspeltOption,
                       {}, argument, typoCorrector.getBestCandidate());
  }

  Diagnostics &diagnostics;
  po::options_description description;
  llvm::StringMap<const OptionInfo *> optionsByName;
  std::string currentArgument; ///< The last argument that Boost has examined.
  std::optional<SyntaxError> syntaxError;
  bool runsProgram = false; ///< Whether --run or --eval is among the options.
  ParsedArguments parsed;
};

} // namespace

ParsedArguments parseArguments(const std::vector<std::string> &arguments,
                               Diagnostics &diagnostics) {
  return ArgumentParser(diagnostics).parseCommandLine(arguments);
}

} // namespace dtiger

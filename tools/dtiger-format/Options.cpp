// Boost.Program_options matches the arguments, with the same syntax as for dtiger.
#include "Options.h"

#include "llvm/ADT/STLExtras.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

namespace dtiger::format {
namespace {

namespace po = boost::program_options;

std::vector<po::option> matchOptions(const std::vector<std::string> &arguments) {
  using namespace po::command_line_style;
  po::options_description description;
  for (const char *flag : {"in-place,i", "check", "help,h", "version"})
    description.add_options()(flag, "");
  description.add_options()("std", new po::untyped_value());
  return po::command_line_parser(arguments)
      .options(description)
      .style((unix_style ^ allow_guessing) | allow_long_disguise)
      .run()
      .options;
}

} // namespace

std::expected<Options, std::string> parseOptions(const std::vector<std::string> &arguments) {
  std::vector<po::option> matchedOptions;
  try {
    matchedOptions = matchOptions(arguments);
  } catch (const po::error &error) {
    return std::unexpected(error.what());
  }

  Options options;
  for (const po::option &option : matchedOptions) {
    if (option.position_key >= 0) {
      options.paths.push_back(option.value.front());
    } else if (option.string_key == "std") {
      const std::string &value = option.value.front();
      if (value != "tiger" && value != "epita")
        return std::unexpected("invalid value '" + value + "' for -std=tiger|epita");
      options.dialect = value == "epita" ? Dialect::Epita : Dialect::Standard;
    } else if (option.string_key == "help" || option.string_key == "version") {
      options.action =
          option.string_key == "help" ? ActionKind::PrintHelp : ActionKind::PrintVersion;
      return options;
    } else {
      const ActionKind action =
          option.string_key == "check" ? ActionKind::Check : ActionKind::ReplaceInPlace;
      if (!llvm::is_contained({ActionKind::Print, action}, options.action))
        return std::unexpected("'-i' cannot be used with '--check'");
      options.action = action;
    }
  }
  if (options.paths.empty())
    options.paths.emplace_back("-");
  if (options.action == ActionKind::ReplaceInPlace && llvm::is_contained(options.paths, "-"))
    return std::unexpected("'-i' cannot be used with standard input");
  return options;
}

void printHelp(llvm::raw_ostream &out) {
  out << R"(Usage: dtiger-format [options] [file...]

Formats Tiger source files, and writes the result to standard output. Without a file, or with '-',
reads standard input. A file with a syntax error is reported and not changed.

Options:
  -i, --in-place                 Replace each file whose formatting changes
  --check                        List those files instead; the exit status is 1 if there are any
  -std=tiger|epita               Select the dialect; the default is tiger
  -h, --help                     Print this list
  --version                      Print the version
)";
}

} // namespace dtiger::format

// The language server's executable: reads the options, and serves standard input and output.
#include "dtiger/lsp/Server.h"
#include "dtiger/support/Limits.h"
#include "dtiger/support/Printable.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/ProgramStack.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include <expected>
#include <utility>

namespace {

using namespace dtiger;
namespace po = boost::program_options;

constexpr llvm::StringLiteral helpText = R"(Usage: dtiger-lsp [options]

The language server of Tiger. An editor starts it, and exchanges the messages of the Language Server
Protocol with it over standard input and output.

Options:
  -I DIR                         Search DIR for imports, after the importing file's directory
  -std=tiger|epita               Select the dialect; the default is tiger
  --stdio                        No effect; some clients always pass it
  -h, --help                     Print this list
  --version                      Print the version
)";

std::expected<std::vector<po::option>, std::string> matchOptions(int argc, char **argv) {
  using namespace po::command_line_style;
  po::options_description description;
  for (const char *flag : {"help,h", "version", "stdio"})
    description.add_options()(flag, "");
  for (const char *option : {"std", ",I"})
    description.add_options()(option, new po::untyped_value());
  try {
    return po::command_line_parser(argc, argv)
        .options(description)
        .style((unix_style ^ allow_guessing) | allow_long_disguise)
        .run()
        .options;
  } catch (const po::error &error) {
    return std::unexpected(error.what());
  }
}

int reportUsageError(const std::string &message) {
  llvm::errs() << "dtiger-lsp: error: " << escapeUnprintable(message)
               << "; see 'dtiger-lsp --help'\n";
  return std::to_underlying(ExitStatus::Usage);
}

} // namespace

int main(int argc, char **argv) {
  const auto matchedOptions = matchOptions(argc, argv);
  if (!matchedOptions)
    return reportUsageError(matchedOptions.error());
  ParseOptions options;
  for (const po::option &option : *matchedOptions) {
    const std::string value = option.value.empty() ? "" : option.value.front();
    if (option.position_key >= 0)
      return reportUsageError("unexpected argument '" + value + "'");
    if (option.string_key == "help" || option.string_key == "version") {
      llvm::outs() << (option.string_key == "help" ? helpText
                                                   : "dtiger-lsp " DTIGER_VERSION
                                                     " (LLVM " LLVM_VERSION_STRING ")\n");
      return 0;
    }
    if (option.string_key == "-I") {
      options.importDirectories.push_back(value);
    } else if (option.string_key == "std") {
      if (value != "tiger" && value != "epita")
        return reportUsageError("invalid value '" + value + "' for -std=tiger|epita");
      options.dialect = value == "epita" ? Dialect::Epita : Dialect::Standard;
    }
  }

  int exitStatus = 0;
  llvm::runOnNewStack(compilerStackBytes, [&] {
    exitStatus = lsp::Server(std::move(options), llvm::outs()).serveInput(stdin);
  });
  return exitStatus;
}

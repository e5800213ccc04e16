// The command line of dtiger-format.
#pragma once

#include "dtiger/support/Dialect.h"

#include "llvm/Support/raw_ostream.h"

#include <expected>
#include <string>
#include <vector>

namespace dtiger::format {

enum class ActionKind : uint8_t { Print, ReplaceInPlace, Check, PrintHelp, PrintVersion };

struct Options {
  ActionKind action = ActionKind::Print;
  Dialect dialect = Dialect::Standard;
  std::vector<std::string> paths; ///< Not empty. `-` is standard input.
};

/// Returns the message of a usage error if `arguments` are invalid.
std::expected<Options, std::string> parseOptions(const std::vector<std::string> &arguments);

void printHelp(llvm::raw_ostream &out);

} // namespace dtiger::format

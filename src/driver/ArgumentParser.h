// Parses the syntax of the command line. Options.cpp resolves the interactions between options.
#pragma once

#include "OptionTable.h"

namespace dtiger {

/// Applies `arguments` in order, up to the first invalid one, which is reported.
ParsedArguments parseArguments(const std::vector<std::string> &arguments, Diagnostics &diagnostics);

} // namespace dtiger

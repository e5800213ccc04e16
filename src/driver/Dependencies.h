// The dependency file of -MD, which lists a program's imports as Make prerequisites.
#pragma once

#include "dtiger/driver/Options.h"

namespace dtiger {

/// Returns rules in which `options.dependencyTargets` depend on every source file that was read.
/// Reports a path that Make's syntax cannot represent.
std::string formatDependencyRules(const Options &options, Diagnostics &diagnostics);

} // namespace dtiger

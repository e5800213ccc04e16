// Process termination. `runProgram` in Abi.h is the corresponding initialisation.
#pragma once

namespace dtiger::runtime {

/// Prints the collector's statistics, if enabled, and exits with `status`. The caller must have
/// flushed the output.
[[noreturn]] void exitProcess(int status);

} // namespace dtiger::runtime

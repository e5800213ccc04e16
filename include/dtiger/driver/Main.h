// The entry point of the compiler.
#pragma once

namespace dtiger {

/// Executes the command line `argv` and returns the exit status. Installs signal handlers, and does
/// not free its memory, so the process should exit afterwards.
int runCompiler(int argc, char **argv);

} // namespace dtiger

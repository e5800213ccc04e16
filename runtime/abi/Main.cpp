// The entry point of an executable.
#include "runtime/abi/Abi.h"
#include "runtime/abi/BacktraceTable.h"

int main(int argc, char **argv) {
  dtiger::runtime::setProgramArguments(argc, argv);
  dtiger::runtime::setBacktraceTable(&dtiger::runtime::tiger_backtrace_table);
  dtiger::runtime::runProgram(dtiger::runtime::tiger_main, dtiger::runtime::tiger_source_name);
}

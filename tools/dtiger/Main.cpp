// The compiler's executable.
#include "dtiger/driver/Main.h"

int main(int argc, char **argv) { return dtiger::runCompiler(argc, argv); }

// Refers to every entry point, so that the bitcode of this file has Clang's declaration of each.
#include "runtime/abi/Abi.h"

#define TAKE_ADDRESS(name, ...) auto *address_of_##name = dtiger::runtime::tiger_##name;
TIGER_FUNCTIONS(TAKE_ADDRESS) // NOLINT(misc-use-internal-linkage): they must be emitted.

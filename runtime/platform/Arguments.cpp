// The program's command-line arguments.
#include "runtime/abi/Abi.h"

#include <span>

namespace dtiger::runtime {
namespace {
std::span<char *const> arguments;
} // namespace

void setProgramArguments(int argc, char *const *argv) {
  if (argc > 0)
    arguments = {argv + 1, argv + argc};
}

int32_t tiger_argument_count() { return static_cast<int32_t>(arguments.size()); }

// An element of `argv` lacks the padding of a `String`, so it is copied.
String tiger_argument(int32_t index) { return tiger_from_c_string(arguments[index]); }

} // namespace dtiger::runtime

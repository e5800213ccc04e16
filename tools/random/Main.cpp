// Prints the random Tiger program for SEED. The program is well typed, terminates, and expects
// empty input. The same seed produces the same program on every machine. With --bounded, the
// program tests the collector: it runs within the heap limit that its first line states.
#include "Expander.h"

#include <charconv>
#include <iostream>

int main(int argc, char **argv) {
  const bool isBounded = argc > 1 && std::string_view(argv[1]) == "--bounded";
  const std::string argument = argc == (isBounded ? 3 : 2) ? argv[argc - 1] : "";
  const char *end = argument.data() + argument.size();
  std::uint64_t seed = 0;
  auto [parsedEnd, error] = std::from_chars(argument.data(), end, seed);
  if (error != std::errc() || parsedEnd != end) {
    std::cerr << "usage: random-tiger [--bounded] SEED\n";
    return 64;
  }
  dtiger::Expander expander(seed);
  std::cout << (isBounded ? expander.generateBoundedProgram() : expander.generateProgram())
            << std::flush;
  return std::cout ? 0 : 1;
}

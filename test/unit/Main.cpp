// Catch2's runner, which every unit test program shares.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

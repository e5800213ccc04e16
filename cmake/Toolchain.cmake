# Checks the host compiler, finds LLVM and Clang, and sets the options of all host code.
if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
   AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
            AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
  message(FATAL_ERROR "dtiger requires GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Remove the build "
                      "directory, and configure with -DCMAKE_CXX_COMPILER=PATH.")
endif()

find_package(LLVM 22.1 CONFIG REQUIRED HINTS /usr/lib/llvm-22)
# The runtime's hot paths become bitcode, which must come from the same release as LLVM.
find_program(DTIGER_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

# The targets other than the host. src/ir/TargetABI.cpp describes them.
set(DTIGER_CROSS_TRIPLES aarch64-linux-gnu riscv64-linux-gnu mipsel-linux-gnu)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of the time for one source file goes to LLVM's headers, in the compiler and in clang-tidy.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile sources in batches; OFF makes small rebuilds faster")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)

option(DTIGER_WERROR "Treat compiler warnings as errors" OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${DTIGER_WERROR})
add_compile_options(
  -Wall -Wextra -Werror=switch -ffunction-sections -fdata-sections
  # GCC's plain -Wshadow also rejects a constructor parameter that is named after its member.
  "$<IF:$<CXX_COMPILER_ID:GNU>,-Wshadow=local;-Wno-attributes=clang::,-Wshadow>")

set(CMAKE_LINKER_TYPE LLD)
add_link_options(-B${LLVM_TOOLS_BINARY_DIR} LINKER:--as-needed LINKER:--gc-sections)

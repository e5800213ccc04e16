cmake_minimum_required(VERSION 4.4)

set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo")
project(dtiger VERSION 0.1.0 DESCRIPTION "An optimising compiler for the Tiger language"
        LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Library.cmake)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(DTIGER_FUZZ "Build the fuzz targets, and all but the runtime with sanitizers" OFF)
if(DTIGER_FUZZ)
  add_compile_options(-O1 -gline-tables-only -UNDEBUG -fsanitize=fuzzer-no-link,address,undefined
                      -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(runtime)
add_subdirectory(src)
add_subdirectory(tools)
include(cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()

# Clang loads this plugin, so it takes LLVM's symbols from Clang, and must not be instrumented.
set(CMAKE_CXX_FLAGS "")
add_library(scalarize-strings MODULE ScalarizeStrings.cpp)
target_include_directories(scalarize-strings SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(scalarize-strings PRIVATE -O0 -fno-sanitize=all)
target_link_options(scalarize-strings PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
                                              LINKER:--exclude-libs,ALL)

include(${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake)

add_subdirectory(dtiger)
add_subdirectory(dtiger-format)
add_subdirectory(dtiger-lsp)
add_subdirectory(manual)
add_subdirectory(random)
add_subdirectory(scalarize-strings)
# Built only by tools/fuzz/run, but always configured, so that clang-tidy has compile commands.
add_subdirectory(fuzz EXCLUDE_FROM_ALL)

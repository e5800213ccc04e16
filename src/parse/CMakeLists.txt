find_package(BISON 3.8 REQUIRED)
bison_target(Grammar Grammar.y ${CMAKE_CURRENT_BINARY_DIR}/Grammar.cpp OPTIONS -Wall -Werror)
set_source_files_properties(${BISON_Grammar_OUTPUT_SOURCE} PROPERTIES COMPILE_OPTIONS -w)

dtiger_add_library(parse DEPENDS ast)
target_sources(dtiger_parse PRIVATE ${BISON_Grammar_OUTPUT_SOURCE})

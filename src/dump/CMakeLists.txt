dtiger_add_library(dump DEPENDS codegen irgen sema transforms)

# The explorer's page, without its data, is embedded in the library.
find_program(DTIGER_NODE node REQUIRED)
file(GLOB page_sources CONFIGURE_DEPENDS explorer/page/*)
set(page ${CMAKE_CURRENT_BINARY_DIR}/explorer.html)
add_custom_command(
  OUTPUT ${page}
  COMMAND ${DTIGER_NODE} --disable-warning=ExperimentalWarning
          ${CMAKE_CURRENT_SOURCE_DIR}/explorer/bundle-page.ts ${page}
  DEPENDS explorer/bundle-page.ts ${page_sources}
  COMMENT "Bundling the explorer's page"
  VERBATIM)
target_sources(dtiger_dump PRIVATE ${page})
set_source_files_properties(explorer/PageTemplate.cpp PROPERTIES
  OBJECT_DEPENDS ${page}
  COMPILE_DEFINITIONS EXPLORER_PAGE="${page}"
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-Wno-c23-extensions>)

add_executable(write-manual Main.cpp Manual.cpp)
target_link_libraries(write-manual PRIVATE dtiger_driver)
target_compile_definitions(write-manual PRIVATE DTIGER_VERSION="${PROJECT_VERSION}")

set(man_page ${PROJECT_BINARY_DIR}/dtiger.1)
add_custom_command(OUTPUT ${man_page} COMMAND write-manual man > ${man_page} DEPENDS write-manual)
add_custom_target(man-page DEPENDS ${man_page})
# Installation requires the man page, so it is built with the compiler.
add_dependencies(dtiger man-page)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME explorer COMMAND ${DTIGER_NODE} --test ${CMAKE_CURRENT_SOURCE_DIR}/explorer/page.test.ts)
set_tests_properties(explorer PROPERTIES ENVIRONMENT DTIGER=$<TARGET_FILE:dtiger>)

add_subdirectory(unit)

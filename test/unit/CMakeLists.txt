find_package(Catch2 2.13 REQUIRED)

add_library(unit_test_main OBJECT Main.cpp)
target_link_libraries(unit_test_main PUBLIC Catch2::Catch2)
# Catch2's runner is slow to optimise, and its run time is negligible.
target_compile_options(unit_test_main PRIVATE -O0)

# dtiger_add_unit_test(NAME SOURCES file... LIBRARIES target...)
# Defines the Catch2 program test-NAME, and the test that runs it.
function(dtiger_add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${TEST_SOURCES})
  target_link_libraries(test-${name} PRIVATE unit_test_main ${TEST_LIBRARIES})
  target_compile_definitions(test-${name} PRIVATE DTIGER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME unit-${name} COMMAND test-${name})
endfunction()

dtiger_add_unit_test(front-end
  SOURCES ASTTest.cpp CompilerInstanceTest.cpp DiagnosticCoverageTest.cpp FixItTest.cpp
          MutationTest.cpp SourceManagerTest.cpp TypeRelationsTest.cpp
  LIBRARIES dtiger_frontend dtiger_irgen)
dtiger_add_unit_test(options SOURCES OptionsTest.cpp LIBRARIES dtiger_driver)
dtiger_add_unit_test(coloring SOURCES ColoringTest.cpp LIBRARIES dtiger_codegen)
dtiger_add_unit_test(runtime
  SOURCES runtime/BlockSpaceTest.cpp runtime/CollectorTest.cpp runtime/LimitsTest.cpp
          runtime/ModelHeapTest.cpp runtime/StringsTest.cpp
  LIBRARIES dtiger_runtime)

dtiger_add_unit_test(target-abi SOURCES TargetABITest.cpp LIBRARIES dtiger_ir LLVMBitReader)
dtiger_add_runtime_bitcode(runtime_declarations Inputs/RuntimeDeclarations.cpp)
add_dependencies(test-target-abi runtime_declarations)
target_compile_definitions(test-target-abi PRIVATE DECLARATIONS_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}")

# clang-tidy looks for its options beside the unity batches.
configure_file(.clang-tidy .clang-tidy COPYONLY)

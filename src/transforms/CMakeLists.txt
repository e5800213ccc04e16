dtiger_add_library(transforms DEPENDS ir LLVM bitwriter passes)

get_target_property(bitcode_files runtime_bitcode DTIGER_FILES)
foreach(triple host ${DTIGER_CROSS_TRIPLES})
  string(REGEX MATCH "^[^-]+" name ${triple})
  string(TOUPPER ${name} name)
  list(APPEND definitions ${name}_BITCODE="${PROJECT_BINARY_DIR}/runtime/${triple}/Inline.bc")
endforeach()
set_source_files_properties(RuntimeLibrary.cpp PROPERTIES
  COMPILE_DEFINITIONS "${definitions}" OBJECT_DEPENDS "${bitcode_files}"
  # #embed is standard from C++26 on.
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-Wno-c23-extensions>)
add_dependencies(dtiger_transforms runtime_bitcode)

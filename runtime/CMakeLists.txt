# Clang builds the runtime whatever the host compiler is. GCC ignores [[clang::preserve_most]], on
# which the inlined bitcode relies, so a slow path that it built would clobber live registers.
#
# The options are in compile_flags.txt, where clang-tidy and clangd find them too. They keep programs
# independent of the C++ library, and let the collector read any object's words as pointers.
# Backtraces need the unwind tables, also for a stack overflow at any instruction, and a profiler's
# call graphs need the frame pointers. The hot paths are leaf functions, which omit them.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)

# compile_runtime(RESULT DIRECTORY SUFFIX SOURCES file... [TRIPLE triple] [OPTIONS option...])
# Compiles each source to DIRECTORY/NAME.SUFFIX, and sets RESULT to the list of those files.
function(compile_runtime result directory suffix)
  cmake_parse_arguments(PARSE_ARGV 3 ARG "" "TRIPLE" "SOURCES;OPTIONS")
  set(flags_file ${PROJECT_SOURCE_DIR}/runtime/compile_flags.txt)
  if(ARG_TRIPLE IN_LIST DTIGER_CROSS_TRIPLES)
    set(plugin scalarize-strings)
    list(APPEND ARG_OPTIONS --target=${ARG_TRIPLE} -fpass-plugin=$<TARGET_FILE:${plugin}>
                            -Wno-return-type-c-linkage)
  endif()
  if(ARG_TRIPLE STREQUAL "mipsel-linux-gnu")
    list(APPEND ARG_OPTIONS -fno-pie -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64)
  endif()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${directory})
  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(GET source STEM name)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${directory}/${name}.${suffix})
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${DTIGER_CLANG} -I${PROJECT_SOURCE_DIR} @${flags_file} $<$<CONFIG:Release>:-DNDEBUG>
              $<$<BOOL:${DTIGER_WERROR}>:-Werror> ${ARG_OPTIONS} -MD -MF ${output}.d
              -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${output}
      DEPENDS ${source} ${flags_file} ${plugin}
      DEPFILE ${output}.d
      COMMENT "Building runtime/${directory}/${name}.${suffix}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND outputs ${output})
  endforeach()
  set(${result} ${outputs} PARENT_SCOPE)
endfunction()

# The archive that executables link. It is never instrumented, because they have no sanitizer or
# profiling runtime.
compile_runtime(objects archive o SOURCES ${sources})
add_library(tiger STATIC ${objects})
set_target_properties(tiger PROPERTIES LINKER_LANGUAGE C
                                       ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/dtiger)

# The same code inside the compiler, for --run, and inside the unit tests. Only the presets that use
# Clang instrument it; otherwise the archive is linked, and its `main` is not extracted.
add_library(dtiger_runtime INTERFACE)
target_include_directories(dtiger_runtime INTERFACE ${PROJECT_SOURCE_DIR})
set_target_properties(dtiger_runtime PROPERTIES DTIGER_ALLOWED_LIBRARIES runtime)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_FLAGS)
  separate_arguments(instrumentation NATIVE_COMMAND "${CMAKE_CXX_FLAGS} -gline-tables-only")
  compile_runtime(objects instrumented o SOURCES ${sources} OPTIONS ${instrumentation})
  add_library(tiger_instrumented STATIC ${objects})
  set_target_properties(tiger_instrumented PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(dtiger_runtime INTERFACE tiger_instrumented)
else()
  target_link_libraries(dtiger_runtime INTERFACE tiger)
endif()

# dtiger_add_runtime_bitcode(TARGET SOURCE)
# Defines TARGET, which compiles SOURCE to TRIPLE/NAME.bc in the current build directory for each
# triple, with "host" for the host. Its property DTIGER_FILES lists those files.
function(dtiger_add_runtime_bitcode target source)
  foreach(triple host ${DTIGER_CROSS_TRIPLES})
    compile_runtime(bitcode ${triple} bc SOURCES ${source} TRIPLE ${triple}
                    OPTIONS -emit-llvm -fno-discard-value-names -fno-ident)
    list(APPEND files ${bitcode})
  endforeach()
  add_custom_target(${target} DEPENDS ${files})
  set_target_properties(${target} PROPERTIES DTIGER_FILES "${files}")
endfunction()

# The fast paths, which the optimiser embeds.
dtiger_add_runtime_bitcode(runtime_bitcode abi/Inline.cpp)

# The archives of the other targets: tiger-aarch64-linux-gnu, and so on.
foreach(triple IN LISTS DTIGER_CROSS_TRIPLES)
  compile_runtime(objects ${triple} o SOURCES ${sources} TRIPLE ${triple})
  add_library(tiger-${triple} STATIC ${objects})
  set_target_properties(tiger-${triple} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME tiger
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/dtiger/${triple})
endforeach()

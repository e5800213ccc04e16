# dtiger_add_library(NAME [DEPENDS library...] [LLVM component...])
# Defines dtiger_NAME from the files under src/NAME and include/dtiger/NAME. The build fails if one
# of them includes a header of a library that is not among DEPENDS or their dependencies.
function(dtiger_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "DEPENDS;LLVM")
  set(target dtiger_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h *.y)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/dtiger/${name}/*)

  set(allowed_libraries ${name})
  foreach(dependency IN LISTS ARG_DEPENDS)
    # Fails for a library that is defined later, so the dependencies cannot form a cycle.
    get_target_property(transitive_libraries dtiger_${dependency} DTIGER_ALLOWED_LIBRARIES)
    list(APPEND allowed_libraries ${transitive_libraries})
  endforeach()
  list(REMOVE_DUPLICATES allowed_libraries)
  set(check_script ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(
    OUTPUT includes.checked
    COMMAND ${CMAKE_COMMAND} "-DALLOWED=${allowed_libraries}" "-DFILES=${sources};${headers}"
            -P ${check_script}
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked
    DEPENDS ${sources} ${headers} ${check_script}
    COMMENT "Checking the includes of ${name}"
    VERBATIM)

  # Token kinds such as `Type` would be ambiguous in the other files of a unity batch.
  foreach(source IN LISTS sources)
    file(STRINGS ${source} directives REGEX "^using enum TokenKind")
    if(directives)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()

  add_library(${target} STATIC ${sources} includes.checked)
  set_target_properties(${target} PROPERTIES DTIGER_ALLOWED_LIBRARIES "${allowed_libraries}")
  target_sources(${target} PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include
                                  FILES ${headers})
  target_include_directories(${target} PRIVATE .)
  target_include_directories(${target} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  list(TRANSFORM ARG_DEPENDS PREPEND dtiger_)
  llvm_map_components_to_libnames(llvm_libraries ${ARG_LLVM})
  target_link_libraries(${target} PUBLIC ${ARG_DEPENDS} ${llvm_libraries})
endfunction()

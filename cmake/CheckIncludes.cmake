# Fails if one of FILES includes a header of a library that is not in ALLOWED, or uses a relative
# path that could refer to one.
# usage: cmake -DALLOWED=LIBRARY;... -DFILES=FILE;... -P CheckIncludes.cmake
cmake_minimum_required(VERSION 4.4)

foreach(path IN LISTS FILES)
  file(STRINGS "${path}" directives REGEX "^ *# *include *[\"<](dtiger/|runtime/|src/|.*\\.\\./)")
  foreach(directive IN LISTS directives)
    string(REGEX REPLACE "^[^\"<]*.(dtiger/)?([^/]*)/.*" "\\2" library "${directive}")
    if(NOT library IN_LIST ALLOWED OR directive MATCHES "\\.\\./")
      list(JOIN ALLOWED ", " allowed_names)
      message(FATAL_ERROR "${path}: ${directive}\nThis library may include only: ${allowed_names}")
    endif()
  endforeach()
endforeach()

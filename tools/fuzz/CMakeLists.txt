add_executable(fuzz-parser FuzzParser.cpp Input.cpp)
target_link_libraries(fuzz-parser PRIVATE dtiger_dump dtiger_frontend)

add_executable(fuzz-front-end FuzzFrontEnd.cpp Input.cpp)
target_link_libraries(fuzz-front-end PRIVATE dtiger_dump dtiger_frontend dtiger_irgen)

add_executable(fuzz-format FuzzFormat.cpp Input.cpp)
target_link_libraries(fuzz-format PRIVATE dtiger_format dtiger_frontend)

add_executable(fuzz-language-server FuzzLanguageServer.cpp Input.cpp)
target_link_libraries(fuzz-language-server PRIVATE dtiger_lsp)

foreach(target fuzz-language-server fuzz-parser fuzz-front-end fuzz-format)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()

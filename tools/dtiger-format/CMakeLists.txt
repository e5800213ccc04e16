set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

add_executable(dtiger-format Main.cpp Options.cpp ReplaceFile.cpp)
target_link_libraries(dtiger-format PRIVATE dtiger_format Boost::program_options)
target_compile_definitions(dtiger-format PRIVATE DTIGER_VERSION="${PROJECT_VERSION}")
# As for dtiger, loading shared libraries would take longer than the work on a small program.
target_link_options(dtiger-format PRIVATE
  "$<$<CONFIG:Release>:-no-pie;-static-libstdc++;-static-libgcc>")
dtiger_add_man_page(dtiger-format "format Tiger source files")

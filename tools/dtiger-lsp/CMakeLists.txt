set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

add_executable(dtiger-lsp Main.cpp)
target_link_libraries(dtiger-lsp PRIVATE dtiger_lsp Boost::program_options)
target_compile_definitions(dtiger-lsp PRIVATE DTIGER_VERSION="${PROJECT_VERSION}")
# The libstdc++ of GCC 16 is newer than the distribution's.
target_link_options(dtiger-lsp PRIVATE "$<$<CONFIG:Release>:-static-libstdc++;-static-libgcc>")
dtiger_add_man_page(dtiger-lsp "language server for Tiger")

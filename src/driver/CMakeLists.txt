set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

dtiger_add_library(driver DEPENDS codegen dump frontend irgen link transforms)
target_link_libraries(dtiger_driver PRIVATE Boost::program_options)
target_compile_definitions(dtiger_driver PRIVATE DTIGER_VERSION="${PROJECT_VERSION}")

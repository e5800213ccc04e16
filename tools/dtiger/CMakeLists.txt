add_executable(dtiger Main.cpp)
target_link_libraries(dtiger PRIVATE dtiger_driver dtiger_lld)
# Loading shared libraries and relocating LLVM's tables would take longer than checking a small
# program does. Other configurations link dynamically, which AddressSanitizer requires.
target_link_options(dtiger PRIVATE
  "$<$<CONFIG:Release>:-no-pie;-static-libstdc++;-static-libgcc;-l:libz.a;-l:libzstd.a>")
# Makes LLVM's static initialisers adjacent, so that start-up touches few pages.
target_link_options(dtiger PRIVATE LINKER:-z,keep-text-section-prefix)
add_dependencies(dtiger tiger)

# The files that `cmake --install` and the packages contain. The directories are fixed, because the
# compiler locates the runtimes in ../lib/dtiger relative to its own executable.
install(TARGETS dtiger DESTINATION bin)
install(TARGETS dtiger-format DESTINATION bin)
install(TARGETS dtiger-lsp DESTINATION bin)
install(DIRECTORY editors/vim/ DESTINATION share/dtiger/vim)
install(TARGETS tiger DESTINATION lib/dtiger)
foreach(triple IN LISTS DTIGER_CROSS_TRIPLES)
  install(TARGETS tiger-${triple} DESTINATION lib/dtiger/${triple})
endforeach()
foreach(program dtiger dtiger-format dtiger-lsp)
  install(FILES ${PROJECT_BINARY_DIR}/${program}.1 DESTINATION share/man/man1)
endforeach()
install(FILES README.md CHANGELOG.md DESTINATION share/doc/dtiger)
install(DIRECTORY docs examples DESTINATION share/doc/dtiger)
install(FILES test/scripts/lit.cfg.py test/scripts/check-program.sh
              test/scripts/expect-exit-status.sh test/scripts/verify-diagnostics.sh
        DESTINATION share/dtiger/lit)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME dtiger-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PACKAGE_CONTACT "The dtiger project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Compiles executables for x86-64, AArch64, RISC-V and MIPS with every run-time check enabled,
or runs a program in one step.")
# Linking needs the C library's and GCC's startup files. dpkg-shlibdeps adds the shared libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6-dev, libgcc-12-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang-22)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, graphviz, llvm-22-tools, qemu-user")
foreach(architecture arm64 riscv64 mipsel)
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS
         ", libc6-dev-${architecture}-cross, libgcc-12-dev-${architecture}-cross")
endforeach()
include(CPack)

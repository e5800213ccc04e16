dtiger_add_library(link DEPENDS ir support LLVM orcdebugging orcjit)

# What `runLinker` and `Toolchain` need. It is separate, so that only the compiler contains it.
add_library(dtiger_lld INTERFACE)
# The CMake targets of these archives depend on the shared LLVM library, or on Polly.
foreach(name lldELF lldCommon clangDriver clangOptions clangLex clangBasic LLVMDTLTO LLVMLTO)
  find_library(DTIGER_${name} lib${name}.a PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
  target_link_libraries(dtiger_lld INTERFACE ${DTIGER_${name}})
endforeach()
llvm_map_components_to_libnames(llvm_libraries bitwriter option passes plugins windowsdriver)

foreach(target IN LISTS LLVM_TARGETS_TO_BUILD)
  foreach(component Target TargetInfo TargetMC AsmPrinter AsmParser)
    string(APPEND target_aliases "PROVIDE(LLVMInitialize${target}${component} = dtigerDoNothing);\n")
  endforeach()
endforeach()
configure_file(UnusedSymbols.ld.in UnusedSymbols.ld @ONLY)
target_link_libraries(dtiger_lld INTERFACE ${llvm_libraries}
                                           ${CMAKE_CURRENT_BINARY_DIR}/UnusedSymbols.ld)
# See `skipOutputTest` in ELFLinker.cpp.
target_link_options(dtiger_lld INTERFACE LINKER:--wrap=_ZN3lld13tryCreateFileEN4llvm9StringRefE)

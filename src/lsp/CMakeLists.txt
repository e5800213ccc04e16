dtiger_add_library(lsp DEPENDS format ide LLVM SupportLSP)
target_compile_definitions(dtiger_lsp PRIVATE DTIGER_VERSION="${PROJECT_VERSION}")

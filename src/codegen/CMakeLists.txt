dtiger_add_library(codegen DEPENDS ir support
                   LLVM aarch64codegen mipscodegen riscvcodegen x86codegen)

dtiger_add_library(ir DEPENDS runtime LLVM core)

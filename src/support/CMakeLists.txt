dtiger_add_library(support LLVM Support)

dtiger_add_library(frontend DEPENDS parse sema)

dtiger_add_library(irgen DEPENDS ir sema)

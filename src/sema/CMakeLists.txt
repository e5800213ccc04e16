dtiger_add_library(sema DEPENDS ast)

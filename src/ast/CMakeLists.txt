dtiger_add_library(ast DEPENDS support)

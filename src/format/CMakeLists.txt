dtiger_add_library(format DEPENDS parse)

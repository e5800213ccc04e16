dtiger_add_library(ide DEPENDS frontend)

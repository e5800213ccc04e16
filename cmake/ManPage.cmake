# Generates the man page of an executable from its --help and --version, after each link.
find_program(DTIGER_HELP2MAN help2man REQUIRED)

function(dtiger_add_man_page target summary)
  set(man_page ${PROJECT_BINARY_DIR}/${target}.1)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${DTIGER_HELP2MAN} --no-info "--name=${summary}" "--source=dtiger ${PROJECT_VERSION}"
            --output=${man_page} $<TARGET_FILE:${target}>
    BYPRODUCTS ${man_page}
    VERBATIM)
endfunction()

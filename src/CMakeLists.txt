# A library depends only on those before it.
foreach(library support ast parse sema frontend format ide lsp
                ir irgen transforms codegen link dump driver)
  add_subdirectory(${library})
endforeach()

pmuscope_module(pmuscope_base)
target_link_libraries(${module} PRIVATE ${CMAKE_DL_LIBS})

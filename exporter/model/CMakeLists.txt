include(figures.cmake)
pmuscope_figures(${CMAKE_CURRENT_SOURCE_DIR}/figures.json ${CMAKE_CURRENT_BINARY_DIR}/figures.inc)
pmuscope_module(model)
target_include_directories(pmuscope_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

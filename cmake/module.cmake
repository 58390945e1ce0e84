# pmuscope_module(LIBRARY...) makes one library from the sources in and below this folder. The
# library of exporter/counting/ledger is called pmuscope_counting_ledger; ${module} holds that name.
function(pmuscope_module)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/exporter ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE "/" "_" module pmuscope_${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${module} STATIC ${sources})
  target_include_directories(${module} PUBLIC ${PROJECT_SOURCE_DIR}/exporter ${PROJECT_SOURCE_DIR})
  target_link_libraries(${module} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY pmuscope_modules ${module})
  set(module ${module} PARENT_SCOPE)
endfunction()

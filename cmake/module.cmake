# pmuscope_module(NAME LIBRARY...) makes the library pmuscope_NAME from this directory's sources.
function(pmuscope_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(pmuscope_${name} STATIC ${sources})
  target_include_directories(pmuscope_${name} PUBLIC ${PROJECT_SOURCE_DIR}/exporter ${PROJECT_SOURCE_DIR})
  target_link_libraries(pmuscope_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY pmuscope_modules pmuscope_${name})
endfunction()

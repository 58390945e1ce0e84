pmuscope_module(pmuscope_cli_flags)

# The chart's own templates, so that both give the same rules.
set(chart_files ${PROJECT_SOURCE_DIR}/helm/pmuscope/files)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${chart_files} ${chart_files}/*)
set(entries "")
foreach(name ${names})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${chart_files}/${name})
  file(READ ${chart_files}/${name} text)
  string(APPEND entries "{\"${name}\"sv, R\"file(${text})file\"sv},\n")
endforeach()
file(CONFIGURE OUTPUT chart_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(${module} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

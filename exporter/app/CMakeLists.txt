find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pmuscope ${sources})
# CLI11 takes as long to optimise as the rest of the module, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")
target_compile_definitions(pmuscope PRIVATE PMUSCOPE_VERSION="${PROJECT_VERSION}")
get_property(modules GLOBAL PROPERTY pmuscope_modules)
target_link_libraries(pmuscope PRIVATE ${modules} CLI11::CLI11)

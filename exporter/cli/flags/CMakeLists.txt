find_package(CLI11 REQUIRED)
pmuscope_module(pmuscope_workloads)
target_compile_definitions(${module} PUBLIC PMUSCOPE_VERSION="${PROJECT_VERSION}")

# CLI11 takes as long to optimise as all the commands do, and runs once. It is a library of its own
# that is linked last, as the linker keeps the first copy that it meets of each inline function.
get_target_property(sources ${module} SOURCES)
list(FILTER sources EXCLUDE REGEX /command_line.cpp$)
set_target_properties(${module} PROPERTIES SOURCES "${sources}")
add_library(pmuscope_command_line STATIC command_line.cpp)
target_compile_options(pmuscope_command_line PRIVATE -O0 -U_FORTIFY_SOURCE)
target_link_libraries(pmuscope_command_line PRIVATE ${module} CLI11::CLI11)

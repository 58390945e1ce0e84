find_package(CLI11 REQUIRED)

# CLI11 takes as long to optimise as the rest of the module, and runs once. It is linked last, as
# the linker keeps the first copy that it meets of each inline function.
add_library(pmuscope_flags STATIC command_line.cpp)
target_compile_options(pmuscope_flags PRIVATE -O0 -U_FORTIFY_SOURCE)
target_compile_definitions(pmuscope_flags PUBLIC PMUSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(pmuscope_flags PRIVATE pmuscope_base CLI11::CLI11)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /command_line.cpp$)
add_executable(pmuscope ${sources})
get_property(modules GLOBAL PROPERTY pmuscope_modules)
target_link_libraries(pmuscope PRIVATE ${modules} pmuscope_flags)

add_executable(pmuscope main.cpp)
get_property(modules GLOBAL PROPERTY pmuscope_modules)
target_link_libraries(pmuscope PRIVATE ${modules} pmuscope_command_line)

find_package(nlohmann_json REQUIRED)
pmuscope_module(pmuscope_cli_flags pmuscope_cli_results)
target_link_libraries(${module} PRIVATE nlohmann_json::nlohmann_json)

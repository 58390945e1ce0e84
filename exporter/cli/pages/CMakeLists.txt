find_package(nlohmann_json REQUIRED)
pmuscope_module(pmuscope_cli_stat pmuscope_cli_diff pmuscope_counting_collectors
  pmuscope_profiling_symbols)
target_link_libraries(${module} PRIVATE nlohmann_json::nlohmann_json)

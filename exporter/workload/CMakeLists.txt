find_package(OpenSSL REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
pmuscope_module(workload pmuscope_ledger)
target_link_libraries(pmuscope_workload PRIVATE
  PkgConfig::HTTPLIB OpenSSL::SSL nlohmann_json::nlohmann_json)

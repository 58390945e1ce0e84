find_package(OpenSSL REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
pmuscope_tests(unit_workloads pmuscope_workloads PkgConfig::HTTPLIB OpenSSL::SSL)

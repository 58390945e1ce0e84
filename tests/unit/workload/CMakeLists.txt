find_package(OpenSSL REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
pmuscope_tests(unit_workload pmuscope_workload PkgConfig::HTTPLIB OpenSSL::SSL)

find_package(OpenSSL REQUIRED)
pmuscope_tests(unit_workload pmuscope_workload PkgConfig::HTTPLIB OpenSSL::SSL)

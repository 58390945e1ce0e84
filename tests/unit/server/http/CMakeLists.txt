find_package(OpenSSL REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
pmuscope_tests(unit_server_http pmuscope_server_http PkgConfig::HTTPLIB OpenSSL::SSL crypt)

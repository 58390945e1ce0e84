find_package(OpenSSL REQUIRED)
pmuscope_tests(unit_web pmuscope_web PkgConfig::HTTPLIB OpenSSL::SSL crypt)

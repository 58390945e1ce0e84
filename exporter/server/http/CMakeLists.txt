find_package(Boost 1.74 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(WEB REQUIRED IMPORTED_TARGET libcrypt)
pmuscope_module(pmuscope_base)
target_link_libraries(${module} PRIVATE Boost::headers PkgConfig::WEB OpenSSL::SSL ZLIB::ZLIB)
# Beast is slow to compile, so a change to a route must not compile it again.
set_source_files_properties(http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(test_support STATIC host/temp_dir.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC pmuscope_base)

add_library(test_main STATIC main.cpp)
target_compile_options(test_main PRIVATE -O0 -U_FORTIFY_SOURCE)
target_link_libraries(test_main PUBLIC test_support GTest::gmock)

# For tests of the real binary, which they find beside their own.
pkg_check_modules(test_httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
add_library(kernel_support STATIC host/child.cpp host/test_cgroup.cpp product/exporter.cpp product/scrape.cpp)
target_compile_options(kernel_support PRIVATE -O0 -U_FORTIFY_SOURCE)
target_link_libraries(kernel_support PUBLIC test_support GTest::gtest PRIVATE PkgConfig::test_httplib)

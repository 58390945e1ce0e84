add_library(test_support STATIC temp_dir.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC pmuscope_base)

# For tests of the real binary, which they find beside their own.
pkg_check_modules(test_httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
add_library(kernel_support STATIC child.cpp exporter.cpp scrape.cpp test_cgroup.cpp)
target_compile_options(kernel_support PRIVATE -O0 -U_FORTIFY_SOURCE)
target_link_libraries(kernel_support PUBLIC test_support GTest::gtest PRIVATE PkgConfig::test_httplib)

foreach(program workload pingpong)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE Threads::Threads)
endforeach()

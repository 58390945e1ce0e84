find_package(GTest REQUIRED)

# pmuscope_tests(NAME LIBRARY...) makes the program NAME_tests from the sources in and below this folder.
function(pmuscope_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  # Optimising GoogleTest's macros takes several times as long as running them.
  target_compile_options(${name}_tests PRIVATE -O0 -U_FORTIFY_SOURCE)
  target_compile_definitions(${name}_tests PRIVATE TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${ARGN} test_main)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

file(GLOB_RECURSE test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM test_lists ${CMAKE_CURRENT_LIST_FILE})
foreach(list ${test_lists})
  cmake_path(GET list PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()

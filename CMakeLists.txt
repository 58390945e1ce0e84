cmake_minimum_required(VERSION 3.22)
project(pmuscope VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Always-on perf stat for every container and process")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong")

# Library headers are most of the compile time, so each module is one translation unit.
option(CMAKE_UNITY_BUILD "Compile each module as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
option(PMUSCOPE_TESTS "Build the tests (needs GoogleTest)" OFF)
option(PMUSCOPE_WERROR "Treat warnings as errors" OFF)
set(PMUSCOPE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Optimising, g++ 12 sees overlapping copies in std::string that are not there (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
add_link_options(LINKER:--as-needed LINKER:-z,relro,-z,now)
if(PMUSCOPE_WERROR)
  add_compile_options(-Werror)
endif()
if(PMUSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${PMUSCOPE_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${PMUSCOPE_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/bpf.cmake)
include(cmake/module.cmake)

# Each module links only those before it.
set(PMUSCOPE_MODULES
  base
  events/plan events/names events/perf events/planning
  workloads
  counting/ledger counting/kernel counting/budget counting/engine counting/collectors
  profiling/stack profiling/sampler profiling/symbols profiling/unwind
  profiling/jit profiling/runtimes profiling/broker
  profiling/processes profiling/symbolizer profiling/formats profiling/link_order
  profiling/store profiling/continuous
  server/metrics server/http server/pages
  cli/flags cli/target cli/results
  cli/serve cli/events cli/stat cli/diff cli/hot cli/pages cli/check cli/top cli/rules cli/main)
foreach(folder ${PMUSCOPE_MODULES})
  add_subdirectory(exporter/${folder})
endforeach()
include(packaging/package.cmake)

if(PMUSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# libFuzzer comes with clang's sanitizers. Without fuzzer-no-link, these can only replay files.
if(NOT PMUSCOPE_SANITIZE MATCHES "address" OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

# pmuscope_fuzzer(NAME MODULE) makes the program NAME_fuzz from NAME_fuzz.cpp.
function(pmuscope_fuzzer name module)
  add_executable(${name}_fuzz ${name}_fuzz.cpp)
  target_include_directories(${name}_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_fuzz PRIVATE pmuscope_${module})
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
endfunction()

pmuscope_fuzzer(cgroup_path workloads)
pmuscope_fuzzer(elf_file profiling_link_order)
pmuscope_fuzzer(event_list events_names)
pmuscope_fuzzer(jit_map profiling_jit)
pmuscope_fuzzer(pod_json workloads)
pmuscope_fuzzer(result_json cli_diff)
pmuscope_fuzzer(stack_block profiling_store)
target_link_libraries(stack_block_fuzz PRIVATE z)

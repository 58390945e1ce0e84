# tests/boot and tests/vm run these in guests, each on the emulated PMU that it was written for.
pmuscope_tests(hardware kernel_support)
target_sources(hardware_tests PRIVATE ../accuracy/pmu_test.cpp)
add_dependencies(hardware_tests pmuscope tlb_workload)
set_tests_properties(hardware PROPERTIES DISABLED ON)

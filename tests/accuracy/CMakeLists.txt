# Checks of estimates. They need the machine to themselves.
pmuscope_tests(accuracy kernel_support pmuscope_events_perf)
add_dependencies(accuracy_tests pmuscope workload pingpong tlb_workload)

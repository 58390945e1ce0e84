pmuscope_tests(kernel kernel_support)
add_dependencies(kernel_tests pmuscope workload pingpong)

pmuscope_module(pmuscope_counting_kernel)
pmuscope_bpf(${module} ${PROJECT_SOURCE_DIR}/bpf/profiling/sample.bpf.c)

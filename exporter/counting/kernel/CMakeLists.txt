pmuscope_module(pmuscope_base pmuscope_events_perf)
pmuscope_bpf(${module} ${PROJECT_SOURCE_DIR}/bpf/counting/count.bpf.c)

pmuscope_module(pmuscope_counting_ledger pmuscope_counting_kernel pmuscope_workloads)

# A collector that has a NAME.bpf.c in its folder can include "NAME.skel.h".
file(GLOB_RECURSE programs CONFIGURE_DEPENDS *.bpf.c)
foreach(program ${programs})
  pmuscope_bpf(${module} ${program})
endforeach()

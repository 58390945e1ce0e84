// What the sampling program and `pmuscope hot` agree on.
#pragma once

#include "abi.h"

#define PMU_MAX_FRAMES 127  // the kernel's default perf_event_max_stack

struct pmu_address_key {
  __u64 address;
  __u64 stack_id;  // 0 if there is no stack
  __u64 image_id;  // the same from one exec of a process to the next
  __u32 pid;       // as the tool's pid namespace numbers it
  __u32 in_kernel;
};

struct pmu_address_value {
  __u64 count;
  __u64 weight;
  __u64 first_ns;
  char comm[PMU_COMM_BYTES];
};

struct pmu_stack {
  __u32 depth;
  __u32 kernel_depth;
  __u64 frames[PMU_MAX_FRAMES];  // innermost first
};

struct pmu_sampled_process {
  __u32 pid;
  __u32 parent_pid;
  __u32 own_pid;
  __u32 uid;
};

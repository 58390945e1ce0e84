// Reads the counts that the kernel keeps in each task_struct. They need no perf counter, and cost
// nothing at a context switch.
#pragma once

#include "bpf/cgroup.bpf.h"

// A quota or cpu.idle is searched for in this many levels above a task, to bound the loop.
#define MAX_GROUP_DEPTH 8

struct slice_counts {
  __u64 of[PMU_SLICE_COUNTS];
};

struct thread_counts {
  __u64 of[PMU_THREAD_COUNTS];
};

static __always_inline struct slice_counts slice_counts_of(struct task_struct* task, bool typed) {
  return (struct slice_counts){{
      [PMU_RUNTIME_NS] = FIELD(typed, task, se.sum_exec_runtime),
      [PMU_SWITCHES] = FIELD(typed, task, nvcsw) + FIELD(typed, task, nivcsw),
      [PMU_MINOR_FAULTS] = FIELD(typed, task, min_flt),
      [PMU_MAJOR_FAULTS] = FIELD(typed, task, maj_flt),
  }};
}

// Returns how long the CPU quotas of the task's cgroup and its ancestors have throttled them,
// summed over all CPUs. The function is global so that the verifier checks it only once.
__noinline __u64 throttled_ns(__u64 task) {
  if (!bpf_core_field_exists(((struct cfs_bandwidth*)NULL)->throttled_time)) return 0;
  struct task_group* group = BPF_CORE_READ((struct task_struct*)task, sched_task_group);
  __u64 sum = 0;
  for (int level = 0; level < MAX_GROUP_DEPTH; level++) {
    struct task_group* parent = BPF_CORE_READ(group, parent);
    if (!parent) break;  // the root has no quota
    sum += BPF_CORE_READ(group, cfs_bandwidth.throttled_time);
    group = parent;
  }
  return sum;
}

// `task` must be a pointer whose type the verifier does not know.
static __always_inline void read_counts(struct task_struct* task, struct thread_counts* counts) {
  *(struct slice_counts*)counts = slice_counts_of(task, false);
  counts->of[PMU_MIGRATIONS] = BPF_CORE_READ(task, se.nr_migrations);
  counts->of[PMU_WAIT_NS] = bpf_core_field_exists(task->sched_info.run_delay)
                                ? BPF_CORE_READ(task, sched_info.run_delay)
                                : 0;
  counts->of[PMU_PREEMPTIONS] = BPF_CORE_READ(task, nivcsw);
  counts->of[PMU_SYSTEM_NS] = BPF_CORE_READ(task, stime);
  counts->of[PMU_THROTTLED_NS] = throttled_ns((__u64)task);
}

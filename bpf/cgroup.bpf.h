// Finds a task's cgroup. On cgroup v1 a task has a cgroup in each hierarchy, and user space chooses
// one hierarchy at load time.
#pragma once

#include "bpf/abi.h"
#include "bpf/kernel_types.h"

const volatile __u32 hierarchy = PMU_V2;

// A kernel built without a controller has no such enumerator.
#define CONTROLLER(which, id)                                                        \
  if (hierarchy == (which) && bpf_core_enum_value_exists(enum cgroup_subsys_id, id)) \
  return bpf_core_enum_value(enum cgroup_subsys_id, id)

// The index of the chosen v1 controller in css_set::subsys. The verifier folds this to a constant.
static __always_inline __u64 controller_index(void) {
  CONTROLLER(PMU_V1_MEMORY, memory_cgrp_id);
  CONTROLLER(PMU_V1_PIDS, pids_cgrp_id);
  CONTROLLER(PMU_V1_CPUACCT, cpuacct_cgrp_id);
  CONTROLLER(PMU_V1_CPU, cpu_cgrp_id);
  CONTROLLER(PMU_V1_PERF_EVENT, perf_event_cgrp_id);
  CONTROLLER(PMU_V1_CPUSET, cpuset_cgrp_id);
  CONTROLLER(PMU_V1_FREEZER, freezer_cgrp_id);
  CONTROLLER(PMU_V1_DEVICES, devices_cgrp_id);
  CONTROLLER(PMU_V1_BLKIO, io_cgrp_id);
  CONTROLLER(PMU_V1_HUGETLB, hugetlb_cgrp_id);
  CONTROLLER(PMU_V1_NET_CLS, net_cls_cgrp_id);
  return 0;
}

// Reads a field with a plain load where the verifier knows the pointer's type, which is several
// times cheaper than the helper that other pointers need. `typed` is a compile-time constant.
#define FIELD(typed, pointer, field) ((typed) ? (pointer)->field : BPF_CORE_READ(pointer, field))

static __always_inline struct cgroup* cgroup_of(struct task_struct* task, bool typed) {
  struct css_set* set = FIELD(typed, task, cgroups);
  if (hierarchy == PMU_V2) return FIELD(typed, set, dfl_cgrp);
  struct cgroup_subsys_state** slot = &set->subsys[0] + controller_index();
  struct cgroup_subsys_state* state;
  if (typed) {
    state = *slot;
  } else {
    bpf_probe_read_kernel(&state, sizeof(void*), slot);
  }
  return FIELD(typed, state, cgroup);
}

static __always_inline __u64 id_of(struct cgroup* cgroup, bool typed) {
  struct kernfs_node* node = FIELD(typed, cgroup, kn);
  return FIELD(typed, node, id);
}

// Returns null for the root cgroup.
static __always_inline struct cgroup* parent_of(struct cgroup* cgroup) {
  struct cgroup_subsys_state* parent = BPF_CORE_READ(cgroup, self.parent);
  return parent ? BPF_CORE_READ(parent, cgroup) : NULL;
}

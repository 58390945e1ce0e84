// Declares the few kernel fields that the programs read. libbpf finds their offsets at load time
// (CO-RE). A generated vmlinux.h would tie the build to the kernel of the build host.
#pragma once

#include <linux/bpf.h>
#include <linux/types.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct list_head {
  struct list_head* next;
  struct list_head* prev;
};

struct kernfs_node {
  const char* name;
  __u64 id;
};

struct cgroup_subsys_state {
  struct cgroup* cgroup;
  struct cgroup_subsys_state* parent;
};

struct cgroup_root {
  int hierarchy_id;
};

struct cgroup {
  struct cgroup_subsys_state self;
  struct kernfs_node* kn;
  struct cgroup_root* root;
};

struct css_set {
  struct cgroup_subsys_state* subsys[1];
  struct cgroup* dfl_cgrp;
};

struct ns_common {
  unsigned int inum;
};

struct pid_namespace {
  struct ns_common ns;
};

struct upid {
  int nr;
  struct pid_namespace* ns;
};

struct pid {
  unsigned int level;
  struct upid numbers[1];
};

struct rq {
  __u64 nr_switches;
  unsigned int nr_running;
  struct list_head cfs_tasks;
};

struct cfs_bandwidth {
  __u64 throttled_time;
};

struct task_group {
  struct task_group* parent;
  struct cfs_bandwidth cfs_bandwidth;
  int idle;
};

struct cfs_rq {
  struct rq* rq;
  int throttle_count;
};

struct sched_entity {
  __u64 sum_exec_runtime;
  __u64 nr_migrations;
  struct cfs_rq* cfs_rq;
  struct list_head group_node;
  unsigned char sched_delayed;
};

struct sched_info {
  unsigned long long run_delay;
};

struct mm_struct {
  unsigned long arg_start;
  unsigned long arg_end;
};

struct signal_struct {
  int nr_threads;
  struct list_head thread_head;
};

struct task_struct {
  int pid;
  int tgid;
  char comm[16];
  struct task_struct* group_leader;
  struct css_set* cgroups;
  struct pid* thread_pid;
  struct signal_struct* signal;
  struct sched_entity se;
  struct task_group* sched_task_group;
  struct sched_info sched_info;
  struct mm_struct* mm;
  int static_prio;
  unsigned int policy;
  unsigned in_execve : 1;
  __u64 stime;
  unsigned int flags;
  int wake_cpu;
  __u64 start_time;
  unsigned long nvcsw;
  unsigned long nivcsw;
  unsigned long min_flt;
  unsigned long maj_flt;
  struct list_head tasks;
  struct list_head thread_node;
};

#pragma clang attribute pop

#define PF_EXITING 4
#define SCHED_BATCH 3
#define SCHED_IDLE 5
#define DEFAULT_PRIO 120  // nice 0

enum cgroup_subsys_id {
  cpuset_cgrp_id,
  cpu_cgrp_id,
  cpuacct_cgrp_id,
  io_cgrp_id,
  memory_cgrp_id,
  devices_cgrp_id,
  freezer_cgrp_id,
  net_cls_cgrp_id,
  perf_event_cgrp_id,
  hugetlb_cgrp_id,
  pids_cgrp_id,
};

// This CPU's value in a per-CPU array that has one entry.
static __always_inline void* own_entry(void* map) {
  const __u32 zero = 0;
  return bpf_map_lookup_elem(map, &zero);
}

static __always_inline struct task_struct* current_task(void) {
  return (struct task_struct*)bpf_get_current_task();
}

// Returns this CPU's run queue, or null on a kernel without CONFIG_FAIR_GROUP_SCHED.
static __always_inline struct rq* own_queue(void) {
  struct task_struct* task = current_task();
  return bpf_core_field_exists(task->se.cfs_rq) ? BPF_CORE_READ(task, se.cfs_rq, rq) : NULL;
}

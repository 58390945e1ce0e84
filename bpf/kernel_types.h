// The few kernel fields that the programs read. libbpf finds their offsets at load time.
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

struct cgroup {
  struct cgroup_subsys_state self;
  struct kernfs_node* kn;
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
};

struct cfs_rq {
  struct rq* rq;
};

struct sched_entity {
  __u64 sum_exec_runtime;
  __u64 nr_migrations;
  struct cfs_rq* cfs_rq;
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

static __always_inline struct task_struct* current_task(void) {
  return (struct task_struct*)bpf_get_current_task();
}

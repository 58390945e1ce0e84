// Tells whether a task belongs to what `stat` or `hot` was pointed at.
// An object that includes this attaches follow_fork and follow_free, and calls follow_exec from
// the task_rename tracepoint. probe/target.h sets the options.
#pragma once

#include "cgroup.bpf.h"

const volatile struct pmu_target target = {};

// The target's processes, by host pid. follow_exec and follow_fork write it and follow_free
// deletes. When it is full, new children are not followed and unfollowed_children grows.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 65536);
  __type(key, __u32);
  __type(value, __u8);
} followed SEC(".maps");

__u64 unfollowed_children = 0;

// As the tool's pid namespace has it; 0 if it is outside.
static __always_inline __u32 visible_number(struct pid* pid) {
  const __u32 depth = BPF_CORE_READ(pid, level);
  for (__u32 level = 0; level <= 32 && level <= depth; level++) {
    struct upid* number = (void*)&pid->numbers[0] + level * bpf_core_type_size(struct upid);
    if (BPF_CORE_READ(number, ns, ns.inum) == target.pid_namespace)
      return BPF_CORE_READ(number, nr);
  }
  return 0;
}

static __always_inline __u32 visible_pid(struct task_struct* task) {
  return visible_number(BPF_CORE_READ(task, group_leader, thread_pid));
}

static __noinline bool is_target(struct task_struct* task) {
  if (target.kind == PMU_TARGET_ALL) return true;
  if (target.kind == PMU_TARGET_CGROUP) {
    struct cgroup* cgroup = cgroup_of(task, false);
    for (int level = 0; cgroup && level <= PMU_MAX_CGROUP_DEPTH; level++) {
      if (id_of(cgroup, false) == target.cgroup_id) return true;
      cgroup = parent_of(cgroup);
    }
    return false;
  }
  const __u32 tgid = BPF_CORE_READ(task, tgid);
  if (bpf_map_lookup_elem(&followed, &tgid)) return true;
  return target.kind == PMU_TARGET_PID && visible_pid(task) == target.pid;
}

static __always_inline void follow(__u32 tgid) {
  const __u8 yes = 1;
  if (bpf_map_update_elem(&followed, &tgid, &yes, BPF_ANY)) {
    __sync_fetch_and_add(&unfollowed_children, 1);
  }
}

// exec renames the task at the point where perf starts its own enable-on-exec counters.
static __always_inline void follow_exec(struct task_struct* task) {
  if (target.kind == PMU_TARGET_COMMAND && visible_pid(task) == target.pid) follow(task->tgid);
}

SEC("tp_btf/task_newtask")
int BPF_PROG(follow_fork, struct task_struct* child) {
  __u32 tgid = child->tgid;
  if (child->pid != (int)tgid) return 0;
  if (is_target(current_task())) {
    follow(tgid);
  } else {
    bpf_map_delete_elem(&followed, &tgid);  // a reused pid
  }
  return 0;
}

// This comes after the last switch, unlike sched_process_exit.
SEC("tp_btf/sched_process_free")
int BPF_PROG(follow_free, struct task_struct* task) {
  __u32 tgid = task->tgid;
  if (task->pid == (int)tgid) bpf_map_delete_elem(&followed, &tgid);
  return 0;
}

// Tells whether a task belongs to the target of `stat` or `hot`: a command, some processes or
// threads with their descendants, or a cgroup.
//
// An object that includes this file attaches follow_fork and follow_free, and calls follow_exec
// from the task_rename tracepoint. counting/kernel/task_filter.h has the options.
#pragma once

#include "bpf/cgroup.bpf.h"

const volatile struct pmu_target target = {};

// The processes or threads that were named, or the command before its exec, as user space's pid
// namespace numbers them.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u32);
  __type(value, __u8);
} chosen SEC(".maps");

// Maps the host's pid of each other process or thread of the target to its start time. follow_exec
// and follow_fork add entries, and follow_free deletes them.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 65536);
  __type(key, __u32);
  __type(value, __u64);
} followed SEC(".maps");

// Counts the children that did not fit in `followed`, and the checks of a task whose cgroup was too
// deep to follow to the root.
__u64 unfollowed = 0;

// Returns a pid as user space's pid namespace numbers it, or 0 if the task is outside that
// namespace.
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

static __always_inline bool by_thread(void) { return target.kind == PMU_TARGET_THREAD; }

static __always_inline __u32 followed_key(struct task_struct* task) {
  return by_thread() ? BPF_CORE_READ(task, pid) : BPF_CORE_READ(task, tgid);
}

static __always_inline __u32 chosen_key(struct task_struct* task) {
  return visible_number(by_thread() ? BPF_CORE_READ(task, thread_pid)
                                    : BPF_CORE_READ(task, group_leader, thread_pid));
}

static __noinline bool is_target(struct task_struct* task) {
  if (target.kind == PMU_TARGET_ALL) return true;
  if (target.kind == PMU_TARGET_CGROUP) {
    struct cgroup* cgroup = cgroup_of(task, false);
    for (int level = 0; cgroup && level <= PMU_MAX_CGROUP_DEPTH; level++) {
      if (id_of(cgroup, false) == target.cgroup_id) return true;
      cgroup = parent_of(cgroup);
    }
    if (cgroup) __sync_fetch_and_add(&unfollowed, 1);
    return false;
  }
  __u32 key = followed_key(task);
  if (bpf_map_lookup_elem(&followed, &key)) return true;
  if (target.kind == PMU_TARGET_COMMAND) return false;
  key = chosen_key(task);
  return bpf_map_lookup_elem(&chosen, &key) != NULL;
}

static __always_inline void follow(struct task_struct* task) {
  const __u32 key = followed_key(task);
  const __u64 start_ns = BPF_CORE_READ(task, start_time);
  if (bpf_map_update_elem(&followed, &key, &start_ns, BPF_ANY)) {
    __sync_fetch_and_add(&unfollowed, 1);
  }
}

// exec renames the task at the point where perf starts its own enable-on-exec counters.
static __always_inline void follow_exec(struct task_struct* task) {
  if (target.kind != PMU_TARGET_COMMAND) return;
  const __u32 key = visible_pid(task);
  if (bpf_map_lookup_elem(&chosen, &key)) follow(task);
}

SEC("tp_btf/task_newtask")
int BPF_PROG(follow_fork, struct task_struct* child) {
  __u32 key = child->pid;
  if (key != followed_key(child)) return 0;
  if (is_target(current_task())) {
    follow(child);
    return 0;
  }
  // The child is not the target's, but may have been given a pid that the target had before.
  bpf_map_delete_elem(&followed, &key);
  if (target.kind == PMU_TARGET_COMMAND) return 0;
  key = chosen_key(child);
  bpf_map_delete_elem(&chosen, &key);
  return 0;
}

// Unlike sched_process_exit, this fires after the last switch. Another task may have the pid by
// then, so the start time is compared.
SEC("tp_btf/sched_process_free")
int BPF_PROG(follow_free, struct task_struct* task) {
  const __u32 key = task->pid;
  const __u64* start_ns = bpf_map_lookup_elem(&followed, &key);
  if (start_ns && *start_ns == task->start_time) bpf_map_delete_elem(&followed, &key);
  return 0;
}

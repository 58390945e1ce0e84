// Finds the owner of a task's work: its cgroup and, depending on --process.by, its process's name
// and pid. program.bpf.h adds the program and thread labels.
#pragma once

#include "bpf/target.bpf.h"

const volatile __u32 process_by = PMU_BY_COMM;

// The cgroup id of the idle task, and of all that is outside the target. Its work is dropped.
#define NOBODY 0

struct comm {
  __u64 words[PMU_COMM_BYTES / 8];
};

struct identity {
  __u64 cgroup_id;
  struct comm comm;
  __u64 label_id;
  __u32 pid;
  struct cgroup* cgroup;
};

static __always_inline struct comm comm_of(struct task_struct* task, bool typed) {
  if (typed) return (struct comm){{((__u64*)task->comm)[0], ((__u64*)task->comm)[1]}};
  struct comm comm;
  bpf_probe_read_kernel(&comm, sizeof(comm), task->comm);
  return comm;
}

static __always_inline bool has_target(void) { return target.kind != PMU_TARGET_ALL; }

// Leaves out label_id, which needs a map lookup.
static __always_inline struct identity identify_process(struct task_struct* task, bool typed) {
  struct identity who = {.cgroup_id = NOBODY};
  const __u32 tgid = FIELD(typed, task, tgid);
  if (tgid == 0 || (has_target() && !is_target(task))) return who;
  who.cgroup = cgroup_of(task, typed);
  who.cgroup_id = id_of(who.cgroup, typed);
  if (process_by == PMU_BY_NONE) return who;
  who.comm = comm_of(FIELD(typed, task, group_leader), typed);
  if (process_by == PMU_BY_PID) who.pid = tgid;
  return who;
}

static __always_inline void set_key(struct pmu_row_key* key, struct identity who) {
  key->cgroup_id = who.cgroup_id;
  key->comm[0] = who.comm.words[0];
  key->comm[1] = who.comm.words[1];
  key->label_id = who.label_id;
  key->pid = who.pid;
}

// Turns a key into the key of its cgroup's "(other)" process.
static __always_inline void drop_name(struct pmu_row_key* key) {
  key->comm[0] = 0x0029726568746f28;  // "(other)", little-endian
  key->comm[1] = 0;
  key->label_id = 0;
  key->pid = 0;
}

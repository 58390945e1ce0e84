// The counting programs. This file has the hooks on a task's life, which keep both the thread
// counts (settle.bpf.h) and the counters (counters.bpf.h) with the right owner.

#include "bpf/counting/flush.bpf.h"
#include "bpf/counting/overflow.bpf.h"
#include "bpf/counting/queue.bpf.h"
#include "bpf/counting/share_overflow.bpf.h"
#include "bpf/counting/sweep.bpf.h"

char LICENSE[] SEC("license") = "Dual MIT/GPL";

// Whether the switch hook is in use.
const volatile bool reads_counters = false;

#define TIMED_CALLS 7
#define TLB_REMOTE_SHOOTDOWN 1

// One call of a hook that writes rows.
struct call {
  struct pmu_cpu_stats* totals;
  __u64 start_ns;
  __u32 epoch;
};

static __always_inline struct call begin_call(struct pmu_cpu_stats* totals, enum pmu_hook kind) {
  const __u64 start_ns = start_timing(&totals->hooks[kind], TIMED_CALLS);
  return (struct call){totals, start_ns, begin_writing(totals)};
}

static __always_inline int end_call(struct call call, enum pmu_hook kind) {
  end_writing(call.totals, call.epoch);
  end_timing(&call.totals->hooks[kind], TIMED_CALLS, call.start_ns);
  return 0;
}

// A global function takes only numbers, and a copy through memory makes a pointer one.
static __always_inline __u64 address_of(struct task_struct* task) {
  __u64 address = 0;
  bpf_probe_read_kernel(&address, sizeof(address), &task);
  return address;
}

static __always_inline int visit_in_life(struct task_struct* task, __u64 how) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_LIFE);
  if (!totals) return 0;
  const struct call call = begin_call(totals, PMU_HOOK_LIFE);
  visit(address_of(task), call.epoch | how, 0, 0);
  return end_call(call, PMU_HOOK_LIFE);
}

static __always_inline struct thread* thread_of(struct task_struct* task) {
  const __u64 address = (__u64)task;
  return bpf_map_lookup_elem(&threads, &address);
}

// Unlike sched_process_fork, this also fires for the workers of io_uring.
SEC("tp_btf/task_newtask")
int BPF_PROG(on_fork, struct task_struct* child) { return visit_in_life(child, FORKED); }

SEC("tp_btf/sched_process_exit")
int BPF_PROG(on_task_exit, struct task_struct* task) {
  note_exit(task);
  return visit_in_life(task, EXITING);
}

// This comes after the last switch. A zombie never gets here, but the sweep finds it.
SEC("tp_btf/sched_process_free")
int BPF_PROG(on_free, struct task_struct* task) {
  struct thread* thread = thread_of(task);
  if (thread) thread->freed = true;
  return visit_in_life(task, KEEP_OWNER | FREEING);
}

// A thread's counts have no CPU, so it is settled whenever it crosses to or from excluded ones.
static __always_inline int place(struct task_struct* task, __u32 cpu) {
  struct thread* thread = thread_of(task);
  if (thread && thread->on_excluded_cpu != is_excluded(cpu)) {
    visit_in_life(task, KEEP_OWNER);
    thread->on_excluded_cpu = is_excluded(cpu);
  } else {
    count_call(PMU_HOOK_LIFE);
  }
  return 0;
}

SEC("tp_btf/sched_migrate_task")
int BPF_PROG(on_migrate, struct task_struct* task, int to_cpu) { return place(task, to_cpu); }

// The choice of a new task's CPU is no migration.
SEC("tp_btf/sched_wakeup_new")
int BPF_PROG(on_first_wakeup, struct task_struct* task) { return place(task, task->wake_cpu); }

// An exec always gives a process its name: while on_rename is detached, and after many renames.
SEC("tp_btf/sched_process_exec")
int BPF_PROG(on_exec, struct task_struct* task) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_LIFE);
  struct thread* thread = thread_of(task);
  if (!totals || !thread) return 0;
  thread->calm_at_ns = 0;
  const struct comm name = comm_of(task, true);
  const bool was_renamed = thread->name_hash == hash_of(name) && thread->restlessness == 0;
  if (was_renamed && !thread->program && !splits_threads &&
      !interest_in(name.words[0], name.words[1])) {
    return 0;
  }
  const struct call call = begin_call(totals, PMU_HOOK_LIFE);
  thread->program = send_command_line();
  if (was_renamed) {
    // All since the rename is the new program's work.
    thread->owner.detail = detail_of(task, true, thread->program);
    struct cpu_state* state = own_entry(&states);
    if (state && state->owner_task == (__u64)task) state->owner.detail = thread->owner.detail;
  } else {
    visit(address_of(task), call.epoch | RENAMED, name.words[0], name.words[1]);
    if (reads_counters) change_owner(false, 0, 0);
  }
  return end_call(call, PMU_HOOK_LIFE);
}

static __always_inline void rename_process(struct task_struct* leader, const char* comm,
                                           __u64 how) {
  struct thread* thread = thread_of(leader);
  if (thread && BPF_CORE_READ_BITFIELD_PROBED(leader, in_execve)) thread->program = 0;
  if (thread && process_by != PMU_BY_NONE && changes_too_often(thread)) {
    if (thread->restlessness >= RESTLESS) return;
    how |= NAMELESS;
  }
  struct comm name = {};
  bpf_probe_read_kernel_str(&name, sizeof(name), comm);
  if (reads_counters && (__u64)leader == bpf_get_current_task()) {
    change_owner(true, name.words[0], name.words[1]);
  }
  visit_process(address_of(leader), how | RENAMED, name.words[0], name.words[1]);
}

// Its own counts can wait for the next sweep, but the counters are charged to it as it runs.
static __always_inline void rename_running_thread(struct task_struct* task, const char* comm) {
  struct thread* thread = thread_of(task);
  if (!thread || changes_too_often(thread)) return;
  struct comm name = {};
  bpf_probe_read_kernel_str(&name, sizeof(name), comm);
  change_owner(true, name.words[0], name.words[1]);
}

// Fires before the name changes, for exec too.
SEC("tp_btf/task_rename")
int BPF_PROG(on_rename, struct task_struct* task, const char* comm) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_RENAME);
  if (!totals || detached[PMU_HOOK_RENAME] || (process_by == PMU_BY_NONE && !has_target())) {
    return 0;
  }
  const bool is_first = task->pid == task->tgid;
  const bool is_running = (__u64)task == bpf_get_current_task();
  if (!is_first && !(splits_threads && reads_counters && is_running)) return 0;
  const struct call call = begin_call(totals, PMU_HOOK_RENAME);
  if (is_first) {
    if (is_running) follow_exec(task);
    rename_process(task, comm, call.epoch);
  } else {
    rename_running_thread(task, comm);
  }
  return end_call(call, PMU_HOOK_RENAME);
}

static __always_inline void move(struct task_struct* task, bool whole_process, __u64 how) {
  struct thread* thread = thread_of(task);
  // The moved threads may be running on other CPUs, which only the exporter can interrupt.
  const bool moves_itself = task->tgid == (int)(bpf_get_current_pid_tgid() >> 32);
  if (reads_counters && (!moves_itself || task->signal->nr_threads > 1)) request(PMU_WANTS_FLUSH);
  if (thread && !has_target() && changes_too_often(thread)) {
    request(PMU_WANTS_SWEEP);
    return;
  }
  if (reads_counters && moves_itself) change_owner(false, 0, 0);
  if (whole_process) {
    visit_process(address_of(task->group_leader), how | MOVED, 0, 0);
  } else {
    visit(address_of(task), how | MOVED, 0, 0);
  }
}

// Fires after the move, and once for a whole process.
SEC("tp_btf/cgroup_attach_task")
int BPF_PROG(on_move, struct cgroup* cgroup, const char* path, struct task_struct* task,
             bool whole_process) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_MOVE);
  if (!totals || detached[PMU_HOOK_MOVE]) return 0;
  // A move in another hierarchy leaves the task where it was in ours. A first thread that has
  // exited stays behind in any.
  if (id_of(cgroup_of(task, true), true) != id_of(cgroup, true) && !(task->flags & PF_EXITING))
    return 0;
  const struct call call = begin_call(totals, PMU_HOOK_MOVE);
  move(task, whole_process, call.epoch);
  return end_call(call, PMU_HOOK_MOVE);
}

SEC("tp_btf/cgroup_mkdir")
int BPF_PROG(on_mkdir, struct cgroup* cgroup) {
  // Ids are unique only within a hierarchy.
  struct cgroup* followed_cgroup = cgroup_of(current_task(), false);
  if (!count_call(PMU_HOOK_LIFE) ||
      BPF_CORE_READ(cgroup, root) != BPF_CORE_READ(followed_cgroup, root)) {
    return 0;
  }
  const __u64 id = id_of(cgroup, true);
  const __u64 now_ns = bpf_ktime_get_ns();
  bpf_map_update_elem(&births, &id, &now_ns, BPF_ANY);
  return 0;
}

// Only cgroup v1 can do this. It changes the paths of all descendants.
SEC("tp_btf/cgroup_rename")
int BPF_PROG(on_cgroup_rename) {
  cgroup_renames++;
  return 0;
}

// Going offline ends a CPU's counters for good. The steps that matter run on that CPU itself.
SEC("tp_btf/cpuhp_exit")
int BPF_PROG(on_hotplug, unsigned int cpu) {
  struct cpu_state* state = own_entry(&states);
  if (!state || cpu != bpf_get_smp_processor_id()) return 0;
  state->stale = true;
  request(PMU_WANTS_COUNTERS);
  return 0;
}

SEC("tp_btf/tlb_flush")
int BPF_PROG(on_tlb_flush, int reason) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_SHOOTDOWN);
  if (!totals || reason != TLB_REMOTE_SHOOTDOWN || detached[PMU_HOOK_SHOOTDOWN]) return 0;
  struct pmu_row_key key = {.cpu = bpf_get_smp_processor_id()};
  if (is_excluded(key.cpu)) return 0;
  const struct call call = begin_call(totals, PMU_HOOK_SHOOTDOWN);
  set_key(&key, identify(current_task(), false));
  if (key.cgroup_id != NOBODY) {
    __u64* row = row_of(call.epoch, &key);
    if (row) __sync_fetch_and_add(row + PMU_SHOOTDOWNS, 1);
  }
  return end_call(call, PMU_HOOK_SHOOTDOWN);
}

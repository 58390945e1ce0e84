// A sweep accounts every thread of the host. Each scrape begins with one.
//
// A BPF program cannot be preempted, so a sweep is made of short runs, with a cursor between them.
// It follows the kernel's own task lists, because a BPF task iterator shows only the reader's pid
// namespace.
#pragma once

#include "bpf/counting/accounting.bpf.h"

#define THREADS_PER_RUN 128
#define RECENT_EXITS 1024

// The tasks that exited last. A task works on a little after its exit is traced, and it leaves the
// task lists before it is freed, so a sweep alone would miss that work.
__u64 recent_exits[RECENT_EXITS] = {};
__u32 exit_count = 0;

// The task at which the next run continues. It may be freed between runs, which its start time
// reveals.
__u64 cursor = 0;
__u64 cursor_start_time = 0;

static __always_inline void note_exit(struct task_struct* task) {
  recent_exits[exit_count++ % RECENT_EXITS] = (__u64)task;
}

static __always_inline bool is_still_listed(struct task_struct* task) {
  return BPF_CORE_READ(task, start_time) == cursor_start_time && BPF_CORE_READ(task, thread_pid) &&
         BPF_CORE_READ(task, thread_node.next, prev) == &task->thread_node;
}

// Visits the thread at the cursor and advances the cursor. Returns whether threads remain. The
// processes form a ring, so the sweep ends when it is back at `first`.
__noinline int sweep_one(__u64 first, __u64 how) {
  struct task_struct* task = (struct task_struct*)cursor;
  visit((__u64)task, how, 0, 0);
  // Go to the next thread of this process, or else to the next process.
  struct task_struct* next = next_thread(task);
  if (!next) {
    void* node = BPF_CORE_READ(task, group_leader, tasks.next);
    if (!node) return false;
    next = node - bpf_core_field_offset(task->tasks);
  }
  cursor = (__u64)next;
  return cursor != first;
}

// Whether user space must empty the table of rows or the message ring before the sweep goes on. The
// function is global so that the verifier checks it only once.
__noinline int must_pause(__u64 flags, __u64 in_epoch) {
  return (is_rationed(in_epoch) && !(flags & PMU_SWEEP_HURRY)) ||
         messages_exceed(MESSAGE_RING_BYTES / 4);
}

static __always_inline int sweep_run(__u64 flags, __u64 in_epoch) {
  // The sweep starts and ends at the calling process, which cannot exit meanwhile.
  const __u64 first = (__u64)BPF_CORE_READ(current_task(), group_leader);
  if (flags & PMU_SWEEP_RESTART) {
    cursor = first;
  } else if (!is_still_listed((struct task_struct*)cursor)) {
    return PMU_SWEEP_LOST;
  }
  // Turn the sweep's flags into visit_flags.
  __u64 how = in_epoch;
  if (flags & PMU_SWEEP_KEEPALIVE) {
    how |= KEEPALIVE;
  } else if (!(flags & PMU_SWEEP_OWNERS)) {
    how |= IF_IT_RAN;
  }
  // Visit one run of threads, and remember where to continue.
  for (int i = 0; i < THREADS_PER_RUN; i++) {
    if (!sweep_one(first, how)) return PMU_SWEPT;
    if (must_pause(flags, in_epoch)) break;
  }
  cursor_start_time = BPF_CORE_READ((struct task_struct*)cursor, start_time);
  return PMU_SWEEP_MORE;
}

// Does one run of a sweep. The program is never attached. User space runs it until it returns
// PMU_SWEPT.
SEC("raw_tp")
int sweep(struct bpf_raw_tracepoint_args* context) {
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (!totals) return PMU_SWEPT;
  if (counting_since_ns == ~0ULL) counting_since_ns = bpf_ktime_get_ns();
  const __u32 in_epoch = begin_writing(totals);
  const int result = sweep_run(context->args[0], in_epoch);
  end_writing(totals, in_epoch);
  return result;
}

// Accounts the tasks that exited last. The program is never attached. User space runs it after a
// sweep.
SEC("raw_tp")
int sweep_exits(void* context) {
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (!totals) return 0;
  const __u32 in_epoch = begin_writing(totals);
  for (int i = 0; i < RECENT_EXITS; i++) {
    visit(recent_exits[i], in_epoch | KEEP_OWNER | IF_IT_RAN, 0, 0);
  }
  end_writing(totals, in_epoch);
  return 0;
}

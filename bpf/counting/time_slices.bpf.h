// The switch hook of `stat`, which is loaded in place of on_switch when there is a target.
//
// It gives task-clock and context-switches perf's meaning, by timing and counting the target's time
// slices. Counters that each task inherits would do that too, but they were measured to add about
// 0.5 us to each of the target's switches, where this hook adds about 0.2 us.
//
// The kernel may hide a switch, and then the counters hold some other task's work. So the hook also
// adds up how much the threads' own counts grew in the slices that it saw whole. User space takes
// the rest of those counts for the slices that it missed.
#pragma once

#include "bpf/counting/counters.bpf.h"

const volatile __u64 known_by_threads = 0;  // bit i: the thread counts can stand in for counter i
const volatile __u32 seen_column = 0;       // where a row has the sums of `slices.seen`

struct slices {
  struct slice_counts at_start;  // the running thread's counts when its slice began
  struct slice_counts seen;      // their growth in the owner's slices since the last charge
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct slices);
} cpu_slices SEC(".maps");

// Adds the time, the switches and the seen counts since the last charge to the owner's row, or
// drops them. It must run whenever the counters are charged. The function is global so that the
// verifier checks it only once.
__noinline int charge_slices(int drop) {
  struct cpu_state* state = own_entry(&states);
  struct cpu_stats* cpu = own_entry(&stats);
  struct slices* slices = own_entry(&cpu_slices);
  if (!state || !cpu || !slices) return 0;
  __u64* row = drop ? fixed_row(DROPPED_ROW) : owner_row(state);
  if (!row) return 0;
  advance(row + PMU_CLOCK_NS, cpu->last + PMU_CLOCK_NS, bpf_ktime_get_ns());
  advance(row + PMU_SEEN_SWITCHES, cpu->last + PMU_SEEN_SWITCHES,
          cpu->totals.hooks[PMU_HOOK_SWITCH].calls);
  row += seen_column;
  for (int i = 0; i < PMU_SLICE_COUNTS; i++) row[i] += slices->seen.of[i];
  slices->seen = (struct slice_counts){};
  return 0;
}

// Ends the running task's slice. `leaving` is 1 at a switch, which the task has already counted.
static __always_inline void end_slice(const struct cpu_state* state, struct slices* slices,
                                      struct task_struct* task, __u64 leaving, bool typed) {
  // A switch was hidden if another task is running, or if this task has been away meanwhile.
  bool missed = (__u64)task != state->running_task;
  if (!missed && state->owner.cgroup_id != NOBODY) {
    const struct slice_counts now = slice_counts_of(task, typed);
    missed = now.of[PMU_SWITCHES] != slices->at_start.of[PMU_SWITCHES] + leaving;
    for (int i = 0; i < PMU_SLICE_COUNTS; i++) {
      slices->seen.of[i] += now.of[i] - slices->at_start.of[i];
    }
  }
  if (!missed) return;
  // Drop whatever the thread counts can stand in for, back to the last charge.
  charge_slices(true);
  charge(known_by_threads, true);
}

// Ends the running task's slice and begins another, with no switch.
static __always_inline void split_slice(const struct cpu_state* state, struct task_struct* task) {
  struct slices* slices = own_entry(&cpu_slices);
  if (!slices) return;
  if (state->mode == PMU_EXACT) end_slice(state, slices, task, 0, false);
  slices->at_start = slice_counts_of(task, false);
}

SEC("tp_btf/sched_switch")
int BPF_PROG(on_stat_switch, bool preempt, struct task_struct* prev, struct task_struct* next) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_SWITCH);
  struct cpu_state* state = own_entry(&states);
  struct slices* slices = own_entry(&cpu_slices);
  if (!totals || !state || !slices || state->mode != PMU_EXACT || state->busy) return 0;
  end_slice(state, slices, prev, 1, true);
  slices->at_start = slice_counts_of(next, true);
  check_running_task(state, prev, true);
  state->running_task = (__u64)next;
  struct identity who;
  if (!is_new_owner(state, next, &who)) return 0;
  charge_slices(false);
  switch_owner(state, totals, next, &who);
  return 0;
}

// Attributes each CPU's perf counters to the tasks that ran there.
//
// Each counter is open once on each CPU, however many cgroups there are. A CPU in exact mode
// remembers the owner of its current work. When the owner changes, the CPU charges: it reads the
// counters and adds their growth to the old owner's row. A switch between the threads of one
// process does not change the owner, and so reads no counter.
#pragma once

#include "bpf/counting/program.bpf.h"
#include "bpf/counting/rows.bpf.h"

const volatile __u32 counter_count = 0;
const volatile __u64 leaders = 0;  // bit i: counter i leads a hardware group

#define ALL_COUNTERS (~0ULL)
// One charge in this many is timed for the overhead budget.
#define TIMED_CHARGES 61
#define MAX_ERRNO 4095

struct cpu_state {
  struct pmu_row_key owner;
  __u64 owner_task;
  __u64 owner_process;  // the owner's main thread, if the switch hook set the owner; else 0
  __u64 running_task;
  __u64 absent;  // this and the next field are as in pmu_flush
  __u64 no_interrupt;
  __u8 mode;
  __u8 epoch;
  __u8 stale;             // the counters must be opened again
  __u8 busy;              // a program is charging, and one that interrupts it must keep out
  __u8 hooked;            // as PMU_FLUSH_HOOKED
  __u64 unseen_switches;  // the scheduler's count less the hook's, at the last flush
  __u64 burst_start_ns;
  __u64 absent_since_ns;  // the time up to which absent groups have been charged
};

// Each CPU writes only its own entry.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct cpu_state);
} states SEC(".maps");

// The perf counters, at index cpu * counter_count + counter. User space fills it.
struct {
  __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
  __uint(key_size, sizeof(__u32));
  __uint(value_size, sizeof(__u32));
} counters SEC(".maps");

// The address of each CPU's run queue. That CPU's flush writes it, and read_switches reads it.
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u32);
  __type(value, __u64);
} queues SEC(".maps");

static __always_inline void set_owner(struct cpu_state* state, struct task_struct* task,
                                      struct identity who) {
  set_key(&state->owner, who);
  state->owner_task = (__u64)task;
  state->owner_process = 0;
}

// Returns the row of the CPU's current owner. A process that floods renames gets no new rows.
static __always_inline __u64* owner_row(struct cpu_state* state) {
  if (state->owner.cgroup_id == NOBODY) return fixed_row(DROPPED_ROW);
  __u64* row = existing_row(state->epoch, &state->owner);
  if (row) return row;
  struct pmu_row_key key = state->owner;
  const struct thread* thread = bpf_map_lookup_elem(&threads, &state->owner_task);
  if (thread && thread->unseen_renames >= RENAME_FLOOD) drop_name(&key);
  return row_of(state->epoch, &key);
}

// Adds the growth since the last reading to a column.
static __always_inline void advance(__u64* row, __u64* last, __u64 reading) {
  *row += reading - *last;
  *last = reading;
}

// Charges a group's leader, with the group's enabled and running times. The read fails if the CPU
// does not have the counter open, and that time lowers the coverage.
static __always_inline void charge_leader(__u64* row, __u64* last, __u32 index, __u64 elapsed_ns) {
  struct bpf_perf_event_value value;
  if (bpf_perf_event_read_value(&counters, index, &value, sizeof(value))) {
    row[PMU_ABSENT_NS] += elapsed_ns;
    return;
  }
  advance(row, last, value.counter);
  advance(row + PMU_ENABLED_NS, last + PMU_ENABLED_NS, value.enabled);
  advance(row + PMU_RUNNING_NS, last + PMU_RUNNING_NS, value.running);
}

// Charges any other counter. bpf_perf_event_read omits the times, and so saves reading the clock.
static __always_inline void charge_member(__u64* row, __u64* last, __u32 index) {
  const __u64 count_or_error = bpf_perf_event_read(&counters, index);
  if (count_or_error < (__u64)-MAX_ERRNO) advance(row, last, count_or_error);
}

// Adds the growth of the counters in the bit mask `which` to the owner's row, or discards it if
// `drop` is set. The function is global so that the verifier checks it only once.
__noinline int charge(__u64 which, int drop) {
  struct cpu_state* state = own_entry(&states);
  struct cpu_stats* cpu = own_entry(&stats);
  if (!state || !cpu) return 0;
  __u64* row = drop ? fixed_row(DROPPED_ROW) : owner_row(state);
  if (!row) return 0;

  // The clock is slow to read, so it is read only when a counter is absent or counting restarts.
  __u64* last = cpu->last;
  __u64 elapsed_ns = 0;
  if (drop || state->absent) {
    elapsed_ns = bpf_ktime_get_ns() - state->absent_since_ns;
    state->absent_since_ns += elapsed_ns;
  }
  row += PMU_FIXED_COLUMNS;
  last += PMU_FIXED_COLUMNS;

  // Walk the counters. Their columns are in the same order, and a leader has several.
  const __u32 first = state->owner.cpu * counter_count;
  for (__u32 i = 0; i < PMU_MAX_COUNTERS && i < counter_count; i++) {
    const bool leads = (leaders >> i) & 1;
    if ((which >> i) & 1) {
      if (leads) {
        charge_leader(row, last, first + i, elapsed_ns);
      } else {
        charge_member(row, last, first + i);
      }
    }
    row += leads ? PMU_LEADER_COLUMNS : 1;
    last += leads ? PMU_LEADER_COLUMNS : 1;
  }
  return 0;
}

// The kernel does not deliver every switch: it skips a program that is already running, and some
// kernels hide chosen tasks from tracers. If `task` is not the task that was last seen to start
// running, it becomes the owner of all that was counted since the last charge.
static __always_inline void check_running_task(struct cpu_state* state, struct task_struct* task,
                                               bool typed) {
  if ((__u64)task != state->running_task && FIELD(typed, task, pid) != 0) {
    set_owner(state, task, identify(task, typed));
  }
}

// Finds the owner of the task that gets the CPU, and returns whether it is a new owner.
static __always_inline bool is_new_owner(struct cpu_state* state, struct task_struct* next,
                                         struct identity* who) {
  *who = identify_process(next, true);
  const bool alike = who->cgroup_id == state->owner.cgroup_id &&
                     who->comm.words[0] == state->owner.comm[0] &&
                     who->comm.words[1] == state->owner.comm[1] && who->pid == state->owner.pid;
  // Between the threads of one process the labels are the same too, and no map lookup is needed.
  const __u64 process = (__u64)next->group_leader;
  if (alike && !splits_threads && (process == state->owner_process || !names_programs))
    return false;
  // Otherwise compare the program and thread labels too.
  add_label_id(who, next, true);
  if (!alike || who->label_id != state->owner.label_id) return true;
  state->owner_process = process;
  return false;
}

// Charges the counters to the old owner, and makes `who` the owner from here on.
static __always_inline void switch_owner(struct cpu_state* state, struct pmu_cpu_stats* totals,
                                         struct task_struct* next, const struct identity* who) {
  struct pmu_hook_stats* hook = &totals->hooks[PMU_HOOK_SWITCH];
  const __u64 start_ns = start_timing(hook, TIMED_CHARGES);
  charge(ALL_COUNTERS, false);
  set_owner(state, next, *who);
  state->owner_process = (__u64)next->group_leader;
  end_timing(hook, TIMED_CHARGES, start_ns);
}

// The hot path: it runs at every context switch, and charges only if the owner changes.
SEC("tp_btf/sched_switch")
int BPF_PROG(on_switch, bool preempt, struct task_struct* prev, struct task_struct* next) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_SWITCH);
  struct cpu_state* state = own_entry(&states);
  if (!totals || !state || state->mode != PMU_EXACT || state->busy) return 0;
  check_running_task(state, prev, true);
  state->running_task = (__u64)next;
  struct identity who;
  if (is_new_owner(state, next, &who)) switch_owner(state, totals, next, &who);
  return 0;
}

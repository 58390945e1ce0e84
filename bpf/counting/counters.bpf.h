// Charges what a CPU's perf counters have counted to the task that ran there.
//
// An exact CPU remembers the owner of its work since the last charge. When the owner changes, the
// counters are read and the difference is added to the owner's row.
#pragma once

#include "bpf/counting/program.bpf.h"
#include "bpf/counting/rows.bpf.h"

const volatile __u32 counter_count = 0;
const volatile __u64 leaders = 0;  // bit i: counter i leads a hardware group
// Bit i: the thread counts also know counter i. Only with a target.
const volatile __u64 known_by_threads = 0;

#define ALL_COUNTERS (~0ULL)
#define TIMED_CHARGES 61
#define MAX_ERRNO 4095

struct cpu_state {
  struct pmu_row_key owner;
  __u64 owner_task;
  __u64 owner_process;  // its first thread, if the switch hook set the owner; else 0
  __u64 running_task;
  __u64 absent;  // these two as in pmu_flush
  __u64 mute;
  __u8 mode;
  __u8 epoch;
  __u8 stale;             // the counters must be opened again
  __u8 busy;              // a program that can be interrupted is charging
  __u8 hooked;            // as PMU_FLUSH_HOOKED
  __u64 unseen_switches;  // the scheduler's count less the hook's, at the last flush
  __u64 burst_start_ns;
  // With a target: the running thread's counts when it got the CPU, and the growth of its
  // owner's since the last charge.
  struct slice_counts at_switch_in;
  struct slice_counts covered;
};

// Only its own CPU writes an entry.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct cpu_state);
} states SEC(".maps");

// The exporter writes it, at cpu * counter_count + counter.
struct {
  __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
  __uint(key_size, sizeof(__u32));
  __uint(value_size, sizeof(__u32));
} counters SEC(".maps");

// The address of each CPU's run queue, which its flush writes.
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

static __always_inline __u64* owner_row(struct cpu_state* state) {
  if (state->owner.cgroup_id == NOBODY) return fixed_row(DROPPED_ROW);
  __u64* row = existing_row(state->epoch, &state->owner);
  if (row) return row;
  struct pmu_row_key key = state->owner;
  const struct thread* thread = bpf_map_lookup_elem(&threads, &state->owner_task);
  if (thread && thread->restlessness >= RESTLESS) drop_name(&key);
  return row_of(state->epoch, &key);
}

static __always_inline void advance(__u64* row, __u64* last, __u64 reading) {
  *row += reading - *last;
  *last = reading;
}

// A read fails if the CPU does not have the counter open.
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

// This helper leaves out the times, and so does not read the clock.
static __always_inline void charge_member(__u64* row, __u64* last, __u32 index) {
  const __u64 count_or_error = bpf_perf_event_read(&counters, index);
  if (count_or_error < (__u64)-MAX_ERRNO) advance(row, last, count_or_error);
}

// Adds what some counters have counted since their last charge to the owner's row, or drops it.
// Global, to be verified once.
__noinline int charge(__u64 which, int drop) {
  struct cpu_state* state = own_entry(&states);
  struct cpu_stats* cpu = own_entry(&stats);
  if (!state || !cpu) return 0;
  __u64* row = drop ? fixed_row(DROPPED_ROW) : owner_row(state);
  if (!row) return 0;

  __u64* last = cpu->last;
  __u64 elapsed_ns = 0;
  if (has_target() || drop || state->absent) {
    elapsed_ns = bpf_ktime_get_ns() - last[PMU_CLOCK_NS];
    last[PMU_CLOCK_NS] += elapsed_ns;
  }
  if (has_target()) {
    row[PMU_CLOCK_NS] += elapsed_ns;
    advance(row + PMU_SEEN_SWITCHES, last + PMU_SEEN_SWITCHES,
            cpu->totals.hooks[PMU_HOOK_SWITCH].calls);
    // The threads are settled too, so these columns end up with what the hook did not see.
    for (int i = 0; i < PMU_SLICE_COUNTS; i++) row[i] -= state->covered.of[i];
    state->covered = (struct slice_counts){};
  }
  row += PMU_FIXED_COLUMNS;
  last += PMU_FIXED_COLUMNS;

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

// Ends the running task's slice; `leaving` is 1 at a switch.
//
// The kernel does not deliver every switch: it skips a program that is already running, and some
// kernels keep chosen tasks from tracers. What was counted since then goes to the task that is
// found. With a target, what the thread counts also know is left to them instead.
static __always_inline void end_slice(struct cpu_state* state, struct task_struct* task,
                                      __u64 leaving, bool typed) {
  bool missed = (__u64)task != state->running_task;
  if (has_target() && !missed && state->owner.cgroup_id != NOBODY) {
    const struct slice_counts now = slice_counts_of(task, typed);
    missed = now.of[PMU_SWITCHES] != state->at_switch_in.of[PMU_SWITCHES] + leaving;
    for (int i = 0; i < PMU_SLICE_COUNTS; i++) {
      state->covered.of[i] += now.of[i] - state->at_switch_in.of[i];
    }
  }
  if (!missed) return;
  if (has_target()) charge(known_by_threads, true);
  if (FIELD(typed, task, pid) != 0) set_owner(state, task, identify(task, typed));
}

static __always_inline void begin_slice(struct cpu_state* state, struct task_struct* task,
                                        bool typed) {
  state->running_task = (__u64)task;
  if (has_target()) state->at_switch_in = slice_counts_of(task, typed);
}

SEC("tp_btf/sched_switch")
int BPF_PROG(on_switch, bool preempt, struct task_struct* prev, struct task_struct* next) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_SWITCH);
  struct cpu_state* state = own_entry(&states);
  if (!totals || !state || state->mode != PMU_EXACT || state->busy) return 0;
  end_slice(state, prev, 1, true);
  begin_slice(state, next, true);

  // Between the threads of one process, the program needs no lookup.
  struct identity who = identify_process(next, true);
  const bool alike = who.cgroup_id == state->owner.cgroup_id &&
                     who.comm.words[0] == state->owner.comm[0] &&
                     who.comm.words[1] == state->owner.comm[1] && who.pid == state->owner.pid;
  const __u64 process = (__u64)next->group_leader;
  if (alike && !splits_threads && (process == state->owner_process || !names_programs)) return 0;
  add_detail(&who, next, true);
  if (alike && who.detail == state->owner.detail) {
    state->owner_process = process;
    return 0;
  }
  struct pmu_hook_stats* hook = &totals->hooks[PMU_HOOK_SWITCH];
  const __u64 start_ns = start_timing(hook, TIMED_CHARGES);
  charge(ALL_COUNTERS, false);
  set_owner(state, next, who);
  state->owner_process = process;
  end_timing(hook, TIMED_CHARGES, start_ns);
  return 0;
}

// Closes the running task's account, because its cgroup has changed or its name is about to.
__noinline int change_owner(int renames, __u64 name0, __u64 name1) {
  struct cpu_state* state = own_entry(&states);
  if (!state || state->busy) return 0;
  state->busy = true;
  barrier();
  if (state->mode == PMU_EXACT) {
    struct task_struct* task = current_task();
    end_slice(state, task, 0, false);
    begin_slice(state, task, false);
    charge(ALL_COUNTERS, false);
    struct identity who = identify(task, false);
    const struct comm name = {{name0, name1}};
    if (renames && process_by != PMU_BY_NONE && BPF_CORE_READ(task, group_leader) == task) {
      who.comm = name;
    }
    if (renames && splits_threads) who.detail = thread_detail(program_of(task, false), name);
    set_owner(state, task, who);
  }
  barrier();
  state->busy = false;
  return 0;
}

// The scheduler counts switches itself, also while the hook is detached.
static __always_inline void count_missed(struct cpu_state* state, struct pmu_cpu_stats* totals) {
  struct rq* queue = own_queue();
  __u64* known_queue = bpf_map_lookup_elem(&queues, &state->owner.cpu);
  if (!queue || !known_queue) return;
  *known_queue = (__u64)queue;
  const __u64 unseen = BPF_CORE_READ(queue, nr_switches) - totals->hooks[PMU_HOOK_SWITCH].calls;
  if (state->hooked) totals->missed_switches += unseen - state->unseen_switches;
  state->unseen_switches = unseen;
}

// Never attached: the exporter runs it on each CPU, with a pmu_flush.
SEC("raw_tp")
int flush(struct bpf_raw_tracepoint_args* context) {
  const struct pmu_flush asked = {context->args[0], context->args[1], context->args[2],
                                  context->args[3]};
  struct cpu_state* state = own_entry(&states);
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (!state || !totals || state->busy) return PMU_FLUSH_BUSY;
  state->busy = true;
  barrier();
  state->owner.cpu = bpf_get_smp_processor_id();
  count_missed(state, totals);
  state->hooked = (asked.flags & PMU_FLUSH_HOOKED) != 0;

  // While sampling goes on, the rest of a period waits for its overflow. When it ends, that rest
  // goes to the owner of the last sample: the running task is too often the exporter.
  struct task_struct* task = current_task();
  if (state->mode != PMU_SAMPLED || asked.mode != PMU_SAMPLED) {
    if (state->mode == PMU_EXACT) end_slice(state, task, 0, false);
    charge(ALL_COUNTERS, state->mode == PMU_PAUSED || asked.flags & PMU_FLUSH_FORGET);
    begin_slice(state, task, false);
    set_owner(state, task, identify(task, false));
  }
  if (asked.flags & PMU_FLUSH_RENEW) state->stale = false;
  state->epoch = epoch & 1;
  state->mode = asked.mode;
  state->absent = asked.absent;
  state->mute = asked.mute;
  barrier();
  state->busy = false;
  return state->stale ? PMU_FLUSH_STALE : PMU_FLUSHED;
}

// Never attached: gives the low half of a CPU's count of switches, without interrupting that CPU.
SEC("raw_tp")
int read_switches(struct bpf_raw_tracepoint_args* context) {
  const __u32 cpu = context->args[0];
  struct rq** queue = bpf_map_lookup_elem(&queues, &cpu);
  struct rq* address = queue ? *queue : NULL;
  return address ? BPF_CORE_READ(address, nr_switches) : 0;
}

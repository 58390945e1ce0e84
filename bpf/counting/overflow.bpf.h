// On a CPU that is over its budget, a counter is charged when it overflows, to the task that made
// it overflow. The cost does not depend on the rate of switches, and the CPU's total stays whole.
#pragma once

#include "bpf/counting/counters.bpf.h"
#include "bpf/counting/messages.bpf.h"
#include "bpf/profiling/profile.bpf.h"

// By counter: its column, and that of its group's leader or 0.
const volatile __u16 count_columns[PMU_MAX_COUNTERS] = {};
const volatile __u16 leader_columns[PMU_MAX_COUNTERS] = {};
// By counter: one more than the event that it is profiled as, or 0.
const volatile __u8 profiled_as[PMU_MAX_COUNTERS] = {};

// PMU_BURST_SAMPLES in less than this wake the exporter, which writes it.
volatile __u64 least_burst_ns = 0;

#define TIMED_SAMPLES 7

// An overflow may come as an NMI, in the middle of another of our programs and of a table's lock.
// It then waits for the next one.
static __always_inline struct cpu_state* begin_sample(const struct pmu_cpu_stats* totals) {
  struct cpu_state* state = own_entry(&states);
  if (!state || !totals || state->mode != PMU_SAMPLED || state->busy || totals->writers[0] ||
      totals->writers[1]) {
    return NULL;
  }
  state->busy = true;
  barrier();
  return state;
}

static __always_inline void end_sample(struct cpu_state* state) {
  barrier();
  state->busy = false;
}

// Makes the running task the owner. Returns false if the CPU is idle.
__noinline int sample_owner(void) {
  struct cpu_state* state = own_entry(&states);
  struct task_struct* task = current_task();
  const struct identity who = identify(task, false);
  if (!state || who.cgroup_id == NOBODY) return false;
  set_owner(state, task, who);
  return true;
}

// The members of a group read its times a moment apart.
static __always_inline void advance_time(__u64* row, __u64* last, __u64 reading) {
  if (reading > *last) advance(row, last, reading);
}

static __always_inline void watch_for_burst(struct cpu_state* state, __u64 calls) {
  if (calls % PMU_BURST_SAMPLES != 0) return;
  const __u64 now_ns = bpf_ktime_get_ns();
  if (now_ns - state->burst_start_ns < least_burst_ns) request(PMU_WANTS_PERIODS);
  state->burst_start_ns = now_ns;
}

static __noinline int overflow(__u32 counter, __u64 column, __u64 leader) {
  struct cpu_stats* cpu = (struct cpu_stats*)count_call(PMU_HOOK_OVERFLOW);
  struct cpu_state* state = begin_sample(cpu ? &cpu->totals : NULL);
  if (!state || !cpu) return 0;
  struct pmu_hook_stats* hook = &cpu->totals.hooks[PMU_HOOK_OVERFLOW];
  const __u64 start_ns = start_timing(hook, TIMED_SAMPLES);
  __u64* row = sample_owner() ? owner_row(state) : fixed_row(DROPPED_ROW);
  struct bpf_perf_event_value value;
  const __u32 index = state->owner.cpu * counter_count + counter;
  if (row && !bpf_perf_event_read_value(&counters, index, &value, sizeof(value))) {
    advance(row + column, cpu->last + column, value.counter);
    if (leader) {
      __u64* last = cpu->last + leader;
      advance_time(row + leader + PMU_ENABLED_NS, last + PMU_ENABLED_NS, value.enabled);
      advance_time(row + leader + PMU_RUNNING_NS, last + PMU_RUNNING_NS, value.running);
    }
  }
  watch_for_burst(state, hook->calls);
  end_timing(hook, TIMED_SAMPLES, start_ns);
  end_sample(state);
  return 0;
}

// On an exact CPU only the profile wants the overflow, and so pays for it.
static __always_inline int take_overflow(void* context, __u32 i) {
  if (!profiled_as[i]) return overflow(i, count_columns[i], leader_columns[i]);
  const struct cpu_state* state = own_entry(&states);
  enum pmu_hook hook = leader_columns[i] ? PMU_HOOK_PROFILE_INTERRUPT : PMU_HOOK_PROFILE_CALL;
  if (state && state->mode == PMU_SAMPLED) {
    overflow(i, count_columns[i], leader_columns[i]);
    hook = PMU_HOOKS;
  }
  return profile(context, profiled_as[i] - 1, hook, 0);
}

// Before Linux 5.15 a program cannot ask which event it was called for, so each counter has its
// own, named by the counter's two octal digits. Only those in use are loaded.
#define OVERFLOW(high, low) \
  SEC("perf_event")         \
  int on_overflow_##high##low(void* context) { return take_overflow(context, 8 * (high) + (low)); }
// clang-format off
#define OVERFLOWS(high) \
  OVERFLOW(high, 0) OVERFLOW(high, 1) OVERFLOW(high, 2) OVERFLOW(high, 3) \
  OVERFLOW(high, 4) OVERFLOW(high, 5) OVERFLOW(high, 6) OVERFLOW(high, 7)
OVERFLOWS(0) OVERFLOWS(1) OVERFLOWS(2) OVERFLOWS(3)
OVERFLOWS(4) OVERFLOWS(5) OVERFLOWS(6) OVERFLOWS(7)
    // clang-format on

    // A timer stands in for counters that cannot interrupt: all since the last tick goes to the
    // running task, which shares them out by time.
    SEC("perf_event") int on_tick(void* context) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_TICK);
  struct cpu_state* state = begin_sample(totals);
  if (!state || !totals) return 0;
  const __u64 start_ns = start_timing(&totals->hooks[PMU_HOOK_TICK], 1);
  const bool is_idle = !sample_owner();
  totals->idle_ticks += is_idle;
  charge(state->mute | state->absent, is_idle);
  end_timing(&totals->hooks[PMU_HOOK_TICK], 1, start_ns);
  end_sample(state);
  return 0;
}

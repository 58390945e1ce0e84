// Each CPU's statistics. The programs time some of their own calls, so that user space can hold
// their cost to the overhead budget. They also register here while they write rows, so that user
// space knows when an epoch's table is safe to take.
#pragma once

#include "bpf/abi.h"
#include "bpf/kernel_types.h"

struct cpu_stats {
  struct pmu_cpu_stats totals;
  __u64 last[PMU_MAX_COLUMNS];  // the map has only the columns in use
};

// Each CPU writes its own entry, and user space reads them all.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __uint(key_size, sizeof(__u32));
  __uint(value_size, sizeof(struct cpu_stats));  // set at load time
} stats SEC(".maps");

// Which table of rows is written. User space flips it, and takes the old epoch's rows once that
// epoch has no writers.
volatile __u32 epoch = 0;

// Returns the present time for one call in `interval`, and 0 for the others. The interval is odd,
// so that both sides of a ping-pong between two tasks are timed.
static __always_inline __u64 start_timing(struct pmu_hook_stats* hook, __u64 interval) {
  if (hook->until_timed > 0) {
    hook->until_timed--;
    return 0;
  }
  hook->until_timed = interval - 1;
  return bpf_ktime_get_ns();
}

static __always_inline void end_timing(struct pmu_hook_stats* hook, __u64 interval, __u64 start) {
  if (!start) return;
  // Limit a sudden rise, so that a pause by the hypervisor is not mistaken for a slow hook.
  const __u64 spent_ns = bpf_ktime_get_ns() - start;
  const __u64 credible_ns = 4 * hook->last_timed_ns + 2000;
  hook->last_timed_ns = spent_ns < credible_ns ? spent_ns : credible_ns;
  hook->ns += interval * hook->last_timed_ns;
}

// Counts a call of a hook, including one that will return early.
static __always_inline struct pmu_cpu_stats* count_call(enum pmu_hook kind) {
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (totals) totals->hooks[kind].calls++;
  return totals;
}

// Returns the epoch to write. User space does not take that epoch's rows before end_writing.
static __always_inline __u32 begin_writing(struct pmu_cpu_stats* totals) {
  // Register for both epochs before reading which is current, so that no flip can come between.
  __sync_fetch_and_add(&totals->writers[0], 1);
  __sync_fetch_and_add(&totals->writers[1], 1);
  const __u32 current = epoch & 1;
  __sync_fetch_and_add(current ? &totals->writers[0] : &totals->writers[1], -1);
  return current;
}

static __always_inline void end_writing(struct pmu_cpu_stats* totals, __u32 written) {
  __sync_fetch_and_add(written ? &totals->writers[1] : &totals->writers[0], -1);
}

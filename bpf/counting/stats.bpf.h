// What the programs cost, and the epoch that they write.
#pragma once

#include "bpf/abi.h"
#include "bpf/kernel_types.h"

struct cpu_stats {
  struct pmu_cpu_stats totals;
  __u64 last[PMU_MAX_COLUMNS];  // the map has only the columns in use
};

// Each CPU writes its own and the exporter reads them all.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __uint(key_size, sizeof(__u32));
  __uint(value_size, sizeof(struct cpu_stats));  // set at load time
} stats SEC(".maps");

// The exporter flips it, and takes the old epoch's rows once that has no writers.
volatile __u32 epoch = 0;

// Gives the time for one call in `interval`, which is odd so that both sides of a pair are timed.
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
  // A hypervisor that takes the CPU away at this moment must not pass for a slow hook.
  const __u64 spent_ns = bpf_ktime_get_ns() - start;
  const __u64 credible_ns = 4 * hook->last_timed_ns + 2000;
  hook->last_timed_ns = spent_ns < credible_ns ? spent_ns : credible_ns;
  hook->ns += interval * hook->last_timed_ns;
}

// Counts a call that may yet return at once.
static __always_inline struct pmu_cpu_stats* count_call(enum pmu_hook kind) {
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (totals) totals->hooks[kind].calls++;
  return totals;
}

// Returns the epoch to write, which the exporter leaves alone until end_writing.
static __always_inline __u32 begin_writing(struct pmu_cpu_stats* totals) {
  __sync_fetch_and_add(&totals->writers[0], 1);
  __sync_fetch_and_add(&totals->writers[1], 1);
  const __u32 current = epoch & 1;
  __sync_fetch_and_add(current ? &totals->writers[0] : &totals->writers[1], -1);
  return current;
}

static __always_inline void end_writing(struct pmu_cpu_stats* totals, __u32 written) {
  __sync_fetch_and_add(written ? &totals->writers[1] : &totals->writers[0], -1);
}

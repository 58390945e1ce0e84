// The tables of rows, in which work is summed by owner.
//
// There are two tables, one for each epoch. The programs write the current epoch's table. User
// space flips the epoch, waits for the writers to leave, and empties the other table. So it reads
// only complete rows, and no row has to outlive its task.
#pragma once

#include "bpf/counting/owner.bpf.h"
#include "bpf/counting/stats.bpf.h"

// A table with this many rows is rationed: each cgroup may then add only names_per_cgroup more rows
// that name a process.
const volatile __u64 rationed_rows = 0;
const volatile __u64 names_per_cgroup = 0;

const volatile __u64 empty_row[PMU_MAX_COLUMNS] = {};

// One table for each epoch, sized at load time. User space deletes the rows that it takes.
struct row_table {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(key_size, sizeof(struct pmu_row_key));
  __uint(value_size, sizeof(__u64));
  __uint(max_entries, 1);
} rows0 SEC(".maps"), rows1 SEC(".maps");

// The number of rows in each epoch's table. User space zeroes it when it empties the table.
volatile __u64 rows_made[2] = {};

// Entries 0 and 1 are the fallback rows of the two epochs, for work that finds the table full. User
// space exports them as "(other)" and zeroes them.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(key_size, sizeof(__u32));
  __uint(value_size, sizeof(__u64));
  __uint(max_entries, 3);
} fixed_rows SEC(".maps");
#define DROPPED_ROW 2  // for work that is discarded

static __always_inline __u64* fixed_row(__u32 index) {
  return bpf_map_lookup_elem(&fixed_rows, &index);
}

// The verifier turns a lookup into a direct call only if the call site always has the same map. The
// barrier keeps the compiler from merging the two call sites.
static __always_inline __u64* existing_row(__u32 in_epoch, const struct pmu_row_key* key) {
  __u64* row;
  if (in_epoch) {
    row = bpf_map_lookup_elem(&rows1, key);
    barrier_var(row);
  } else {
    row = bpf_map_lookup_elem(&rows0, key);
  }
  return row;
}

static __always_inline bool is_rationed(__u32 in_epoch) {
  return (in_epoch ? rows_made[1] : rows_made[0]) >= rationed_rows;
}

// Finds or creates a row. Returns null if the table is full.
static __always_inline __u64* any_row(__u32 in_epoch, const struct pmu_row_key* key) {
  void* table = in_epoch ? (void*)&rows1 : (void*)&rows0;
  __u64* row = bpf_map_lookup_elem(table, key);
  if (row) return row;
  if (!bpf_map_update_elem(table, key, (const void*)empty_row, BPF_NOEXIST)) {
    __sync_fetch_and_add(in_epoch ? &rows_made[1] : &rows_made[0], 1);
  }
  return bpf_map_lookup_elem(table, key);
}

// Returns a row for an owner that has none yet. A cgroup that floods the table with process names
// is sent to its own "(other)" row, so that the rest of the table is left to its neighbours.
static __noinline __u64* new_row(__u32 in_epoch, const struct pmu_row_key* key) {
  struct pmu_row_key other = *key;
  drop_name(&other);
  // In a rationed table, count this row against the cgroup's ration.
  bool has_share = true;
  if (process_by != PMU_BY_NONE && is_rationed(in_epoch)) {
    other.cpu = PMU_ANY_CPU;
    __u64* tally = any_row(in_epoch, &other);
    other.cpu = key->cpu;
    has_share = tally && tally[PMU_NAMES] < names_per_cgroup;
    if (has_share) __sync_fetch_and_add(tally + PMU_NAMES, 1);
  }
  __u64* row = has_share ? any_row(in_epoch, key) : NULL;
  if (row) return row;
  // The owner gets no row. Use its cgroup's "(other)" row, or else the epoch's fallback row.
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (totals) totals->fallbacks_to_other++;
  if (process_by != PMU_BY_NONE) row = any_row(in_epoch, &other);
  return row ? row : fixed_row(in_epoch ? 1 : 0);
}

static __always_inline __u64* row_of(__u32 in_epoch, const struct pmu_row_key* key) {
  __u64* row = existing_row(in_epoch, key);
  return row ? row : new_row(in_epoch, key);
}

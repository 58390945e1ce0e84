// The tables of sums. They are written in two epochs by turns, so the exporter takes whole rows
// that nobody is writing.
#pragma once

#include "bpf/counting/owner.bpf.h"
#include "bpf/counting/stats.bpf.h"

// Once a table has this many rows, one cgroup gets only so many more with a name.
const volatile __u64 crowded_rows = 0;
const volatile __u64 names_per_cgroup = 0;

const volatile __u64 empty_row[PMU_MAX_COLUMNS] = {};

// One table for each epoch, sized at load time. The exporter deletes what it takes.
struct row_table {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(key_size, sizeof(struct pmu_row_key));
  __uint(value_size, sizeof(__u64));
  __uint(max_entries, 1);
} rows0 SEC(".maps"), rows1 SEC(".maps");

// By epoch. The exporter zeroes it with the table.
volatile __u64 rows_made[2] = {};

// For each epoch, the work that found its table full; the exporter zeroes these.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(key_size, sizeof(__u32));
  __uint(value_size, sizeof(__u64));
  __uint(max_entries, 3);
} fixed_rows SEC(".maps");
#define DROPPED_ROW 2  // nobody reads it

static __always_inline __u64* fixed_row(__u32 index) {
  return bpf_map_lookup_elem(&fixed_rows, &index);
}

// The verifier makes a lookup a direct call only where the table is always the same. The barrier
// keeps the compiler from merging the two.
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

static __always_inline bool is_crowded(__u32 in_epoch) {
  return (in_epoch ? rows_made[1] : rows_made[0]) >= crowded_rows;
}

// Null if it does not exist and the table is full.
static __always_inline __u64* any_row(__u32 in_epoch, const struct pmu_row_key* key) {
  void* table = in_epoch ? (void*)&rows1 : (void*)&rows0;
  __u64* row = bpf_map_lookup_elem(table, key);
  if (row) return row;
  if (!bpf_map_update_elem(table, key, (const void*)empty_row, BPF_NOEXIST)) {
    __sync_fetch_and_add(in_epoch ? &rows_made[1] : &rows_made[0], 1);
  }
  return bpf_map_lookup_elem(table, key);
}

// For an owner that has no row yet. A cgroup that floods the table with names gets its own
// (other), so that the rest of the table is left to its neighbours.
static __noinline __u64* new_row(__u32 in_epoch, const struct pmu_row_key* key) {
  struct pmu_row_key other = *key;
  drop_name(&other);
  bool has_share = true;
  if (process_by != PMU_BY_NONE && is_crowded(in_epoch)) {
    other.cpu = PMU_ANY_CPU;
    __u64* tally = any_row(in_epoch, &other);
    other.cpu = key->cpu;
    has_share = tally && tally[PMU_NAMES] < names_per_cgroup;
    if (has_share) __sync_fetch_and_add(tally + PMU_NAMES, 1);
  }
  __u64* row = has_share ? any_row(in_epoch, key) : NULL;
  if (row) return row;
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (totals) totals->spills++;
  if (process_by != PMU_BY_NONE) row = any_row(in_epoch, &other);
  return row ? row : fixed_row(in_epoch ? 1 : 0);
}

static __always_inline __u64* row_of(__u32 in_epoch, const struct pmu_row_key* key) {
  __u64* row = existing_row(in_epoch, key);
  return row ? row : new_row(in_epoch, key);
}

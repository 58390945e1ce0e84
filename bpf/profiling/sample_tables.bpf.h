// Counts the samples of `hot` whose stacks are not copied, by address and frame-pointer stack.
// Each table has two halves. Samples go to one half while user space empties the other.
#pragma once

#include "bpf/profiling/sampled_task.bpf.h"

__u32 active_half = 0;  // user space flips it
__u64 lost_samples = 0;
__u64 lost_stacks = 0;

// When this table is full, a sample at a new address is counted in lost_samples.
struct address_table {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 32768);
  __type(key, struct pmu_address_key);
  __type(value, struct pmu_address_value);
};
struct address_table addresses_0 SEC(".maps");
struct address_table addresses_1 SEC(".maps");

// Stacks by a hash of their frames. The kernel's own stack map would drop a stack whose bucket is
// taken. When this table is full, a sample keeps its innermost frame and is counted in lost_stacks.
struct stack_table {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, __u64);
  __type(value, struct pmu_stack);
};
struct stack_table stacks_0 SEC(".maps");
struct stack_table stacks_1 SEC(".maps");

static __always_inline void count_in(void* addresses, void* stacks, struct pmu_sample* sample) {
  __u64* id = &sample->key.stack_id;
  // Another CPU may store the same stack at the same time.
  if (!bpf_map_lookup_elem(stacks, id) &&
      bpf_map_update_elem(stacks, id, &sample->stack, BPF_NOEXIST) != 0 &&
      !bpf_map_lookup_elem(stacks, id)) {
    *id = 0;
    __sync_fetch_and_add(&lost_stacks, 1);
  }
  // The key includes the thread, so no other CPU writes this entry.
  struct pmu_address_value* value = bpf_map_lookup_elem(addresses, &sample->key);
  if (value) {
    value->count += 1;
    value->weight += sample->value.weight;
  } else if (bpf_map_update_elem(addresses, &sample->key, &sample->value, BPF_NOEXIST) != 0) {
    __sync_fetch_and_add(&lost_samples, 1);
  }
}

static __always_inline void count_in_tables(struct pmu_sample* sample) {
  // A thread outside the pid namespace has no number there, so the host's number tells it apart.
  if (sample->key.pid == 0) sample->key.image_id = bpf_get_current_pid_tgid();
  __u64 id = 0;
  for (int i = 0; i < PMU_MAX_FRAMES; i++) id = pmu_hash(id, sample->stack.frames[i]);
  sample->key.stack_id = id | 1;
  if (active_half) {
    count_in(&addresses_1, &stacks_1, sample);
  } else {
    count_in(&addresses_0, &stacks_0, sample);
  }
}

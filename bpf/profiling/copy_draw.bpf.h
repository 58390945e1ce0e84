// Chooses at random the samples whose stacks are copied. An overflow is cheap and a copy is not, so
// a token bucket limits the copies. As a bucket runs dry, the sampling probability halves again and
// again. The probability is fixed before the draw, so the copies stand for all samples without
// bias, however the samples bunch in time.
#pragma once

#include "bpf/profiling/stack_copy.bpf.h"

#define PARTS_PER_TOKEN 1024  // a copy takes one token, and buckets are refilled in parts of one
#define TOKENS_PER_SHIFT 8    // the probability halves with each this many tokens of overdraft
#define MAX_SHIFT 20

const volatile __u64 burst_tokens = 0;  // so many copies in a row are certain
// Once the ring is half full, the probability also halves with each this many unread bytes.
const volatile __u64 ring_bytes_per_shift = 1;

volatile struct pmu_sampler_settings settings = {};

struct bucket {
  __u64 spent_parts;  // 0 is a full bucket; a change of the rate leaves this as it is
  __u64 updated_ns;
};

// Two CPUs may race, and an entry may be evicted. Either only makes a copy free.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, struct bucket);
} buckets SEC(".maps");

// Returns the inverse of the probability with which this sample was chosen, or 0 if it was not.
static __noinline __u64 draw_for_copy(__u64 bucket_key, __u64 now_ns) {
  // Refill the bucket.
  struct bucket* known = bpf_map_lookup_elem(&buckets, &bucket_key);
  const struct bucket last = known ? *known : (struct bucket){};
  const __u64 part_ns = settings.copy_interval_ns / PARTS_PER_TOKEN | 1;
  const __u64 refill = now_ns > last.updated_ns ? (now_ns - last.updated_ns) / part_ns : 0;
  const __u64 spent_parts = last.spent_parts > refill ? last.spent_parts - refill : 0;

  // The probability is 1 / 2^shift.
  const __u64 spent = spent_parts / PARTS_PER_TOKEN;
  __u64 shift = spent > burst_tokens ? (spent - burst_tokens) / TOKENS_PER_SHIFT : 0;
  const __u64 unread = bpf_ringbuf_query(&samples, BPF_RB_AVAIL_DATA);
  if (unread > ring_bytes / 2) shift += (unread - ring_bytes / 2) / ring_bytes_per_shift;
  const __u64 inverse_probability = 1ULL << (shift < MAX_SHIFT ? shift : MAX_SHIFT);
  if (bpf_get_prandom_u32() & (inverse_probability - 1)) return 0;

  // Take a token.
  const struct bucket bucket = {spent_parts + PARTS_PER_TOKEN, now_ns};
  if (known) {
    *known = bucket;
  } else {
    bpf_map_update_elem(&buckets, &bucket_key, &bucket, BPF_ANY);
  }
  return inverse_probability;
}

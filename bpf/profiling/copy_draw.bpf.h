// Chooses the random part of `hot`'s samples whose stacks are copied.
#pragma once

#include "bpf/profiling/stack_copy.bpf.h"

#define COPY_PRICE_NS 1000000ULL  // so about 1,000 a second
#define COPY_FREE_DEBT_NS (100 * COPY_PRICE_NS)
#define COPY_HALVING_DEBT_NS (8 * COPY_PRICE_NS)
#define COPY_MOST_HALVINGS 24

// Each copy moves this on by its price. Two CPUs may race, which only makes a copy free.
__u64 copies_paid_until_ns = 0;

// Returns the odds against which this sample was chosen, or 0. They are set before the draw, so
// the copies stand for all samples without bias, however those bunch in time.
static __always_inline __u64 draw_for_copy(__u64 now) {
  const __u64 paid_until = copies_paid_until_ns > now ? copies_paid_until_ns : now;
  const __u64 unread = bpf_ringbuf_query(&stack_copies, BPF_RB_AVAIL_DATA);
  __u64 halvings = 0;
  if (paid_until - now > COPY_FREE_DEBT_NS) {
    halvings += (paid_until - now - COPY_FREE_DEBT_NS) / COPY_HALVING_DEBT_NS;
  }
  if (unread > copy_ring_bytes / 2) {
    halvings += (unread - copy_ring_bytes / 2) / (copy_ring_bytes / 32);
  }
  if (halvings > COPY_MOST_HALVINGS) return 0;
  const __u64 odds = 1ULL << halvings;
  if (bpf_get_prandom_u32() & (odds - 1)) return 0;
  copies_paid_until_ns = paid_until + COPY_PRICE_NS;
  return odds;
}

// Returns whether the sample went to the tool this way.
static __always_inline bool copy_sample(const struct pmu_address_key* key,
                                        const struct pmu_address_value* value,
                                        const struct pmu_stack* stack, __u64 user_pc) {
  const __u64 odds = draw_for_copy(value->first_ns);
  const __u64 registers = odds ? find_user_registers(user_pc) : 0;
  if (!registers) return false;
  struct pmu_stack_copy* copy = bpf_ringbuf_reserve(&stack_copies, sizeof(*copy), 0);
  if (!copy) return false;
  copy->key = *key;
  copy->value = *value;
  copy->odds = odds;
  bpf_probe_read_kernel(&copy->stack, sizeof(copy->stack), stack);
  copy_registers_and_stack(copy, registers);
  // Waking the tool for each would cost the target more than the copy does.
  const bool enough = bpf_ringbuf_query(&stack_copies, BPF_RB_AVAIL_DATA) > copy_ring_bytes / 8;
  bpf_ringbuf_submit(copy, enough ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP);
  return true;
}

// Remembers, for each thread, its owner and how much of its counts is in a row already.
#pragma once

#include "bpf/counting/owner.bpf.h"
#include "bpf/counting/stats.bpf.h"
#include "bpf/counting/thread_counts.bpf.h"

const volatile __u64 max_threads = 0;

struct thread {
  struct thread_counts settled;
  struct pmu_row_key owner;
  __u64 program;     // the token of its command line; only that of a first thread is read
  __u64 calm_at_ns;  // each rename or move puts it later; see changes_too_often
  __u64 tallied_in;  // the cgroup whose entry in `crowding` counts this thread, if any
  __u32 name_hash;   // of its process's name, which the owner may not show
  __u8 restlessness;
  __u8 on_excluded_cpu;
  __u8 exited;
  __u8 freed;
};
// From this restlessness on, the thread's process changes its name too often to be shown by it.
#define RESTLESS 2

// An entry is too large for the stack, so it starts as this and is filled in its place.
static const volatile struct thread blank_thread = {.owner.cpu = PMU_ANY_CPU};

// By the task's address, since an exec by a second thread swaps thread ids. Only the holder of a
// thread's claim changes its counts or deletes it.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, struct thread);
} threads SEC(".maps");
volatile __u64 thread_count = 0;

// Locks, by the task's address. Tracing programs get no spin lock, and Linux 5.10 has no exchange.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __u8);
} claims SEC(".maps");

// By cgroup: its threads that came when the table was over half full.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __s64);
} crowding SEC(".maps");

static __always_inline bool claim(__u64 task) {
  const __u8 held = 1;
  // Its holder is on another CPU for under a microsecond, or else has been interrupted by us.
  for (int tries = 0; tries < 16; tries++) {
    if (!bpf_map_update_elem(&claims, &task, &held, BPF_NOEXIST)) return true;
  }
  return false;
}

// The lock of the map's bucket can time out.
static __always_inline void release(__u64 task) {
  for (int tries = 0; tries < 4 && bpf_map_delete_elem(&claims, &task); tries++) {
  }
}

static __always_inline void tally(__u64 cgroup_id, __s64 change) {
  __s64* count = bpf_map_lookup_elem(&crowding, &cgroup_id);
  if (count) {
    __sync_fetch_and_add(count, change);
  } else if (change > 0) {
    bpf_map_update_elem(&crowding, &cgroup_id, &change, BPF_NOEXIST);
  }
}

// In the second half of the table a cgroup may take four times what it leaves to the others.
static __always_inline struct thread* enter_thread(__u64 task, __u64 cgroup_id) {
  const __s64 room = (__s64)(max_threads - thread_count);
  const bool is_in_second_half = room < (__s64)(max_threads / 2);
  if (is_in_second_half) {
    const __s64* taken = bpf_map_lookup_elem(&crowding, &cgroup_id);
    if (taken && *taken >= 4 * room) return NULL;
  }
  if (bpf_map_update_elem(&threads, &task, (const void*)&blank_thread, BPF_NOEXIST)) return NULL;
  __sync_fetch_and_add(&thread_count, 1);
  struct thread* thread = bpf_map_lookup_elem(&threads, &task);
  if (thread && is_in_second_half) {
    thread->tallied_in = cgroup_id;
    tally(cgroup_id, 1);
  }
  return thread;
}

static __always_inline void forget_thread(__u64 task, const struct thread* thread) {
  if (thread->tallied_in) tally(thread->tallied_in, -1);
  if (!bpf_map_delete_elem(&threads, &task)) __sync_fetch_and_add(&thread_count, -1);
}

// Notes a rename or a move. A thread may have 32 at once, and ten a second from then on.
static __always_inline bool changes_too_often(struct thread* thread) {
  const __u64 step_ns = 100 * 1000 * 1000;
  const __u64 now_ns = bpf_ktime_get_ns();
  const __u64 ahead_ns = thread->calm_at_ns > now_ns ? thread->calm_at_ns - now_ns : 0;
  // The steps past the limit keep a flood from getting one change through now and then.
  if (ahead_ns < 40 * step_ns) thread->calm_at_ns = now_ns + ahead_ns + step_ns;
  return ahead_ns >= 32 * step_ns;
}

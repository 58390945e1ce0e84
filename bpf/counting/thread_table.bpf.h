// The thread table. For each thread it holds the owner, and the counts that are already in a row. A
// thread is added at its fork, or by the first sweep if it is older than pmuscope, and is removed
// when it is freed.
//
// When a running task is moved, its time since the last tick can count for the old cgroup here and
// for the new cgroup in cpu.stat.
#pragma once

#include "bpf/counting/owner.bpf.h"
#include "bpf/counting/stats.bpf.h"
#include "bpf/counting/thread_counts.bpf.h"

const volatile __u64 max_threads = 0;

struct thread {
  struct thread_counts accounted;
  struct pmu_row_key owner;
  __u64 program;            // the hash of the command line; read only from a main thread
  __u64 bucket_full_at_ns;  // when its bucket of renames and moves is full again
  __u64 counted_in;         // the cgroup whose entry in `cgroup_threads` counts this thread, if any
  __u32 name_hash;          // of the process's name, even if the owner shows "(other)"
  __u8 unseen_renames;
  __u8 on_excluded_cpu;
  __u8 exited;
  __u8 freed;
};
// With this many unseen_renames, a process changes its name too often to be labelled with it.
#define RENAME_FLOOD 2

// An entry is too large for the BPF stack, so it is inserted as a copy of this and then filled in.
static const volatile struct thread blank_thread = {.owner.cpu = PMU_ANY_CPU};

// The key is the task's address, because an exec by a thread other than the main one swaps thread
// ids. Only the holder of a thread's lock changes its counts or deletes its entry.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, struct thread);
} threads SEC(".maps");
volatile __u64 thread_count = 0;

// A thread is locked while its address is a key of this map. Tracing programs may not use a spin
// lock, and Linux 5.10 has no atomic exchange in BPF.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __u8);
} thread_locks SEC(".maps");

// For each cgroup, how many of its threads were added while the thread table was over half full.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __s64);
} cgroup_threads SEC(".maps");

static __always_inline bool try_lock_thread(__u64 task) {
  const __u8 held = 1;
  // A holder on another CPU needs under a microsecond. A holder that this program has interrupted
  // cannot finish, so the tries are bounded.
  for (int tries = 0; tries < 16; tries++) {
    if (!bpf_map_update_elem(&thread_locks, &task, &held, BPF_NOEXIST)) return true;
  }
  return false;
}

// The deletion is retried because the lock of the map's bucket can time out.
static __always_inline void unlock_thread(__u64 task) {
  for (int tries = 0; tries < 4 && bpf_map_delete_elem(&thread_locks, &task); tries++) {
  }
}

static __always_inline void count_cgroup_thread(__u64 cgroup_id, __s64 change) {
  __s64* count = bpf_map_lookup_elem(&cgroup_threads, &cgroup_id);
  if (count) {
    __sync_fetch_and_add(count, change);
  } else if (change > 0) {
    bpf_map_update_elem(&cgroup_threads, &cgroup_id, &change, BPF_NOEXIST);
  }
}

// Inserts a blank entry, or returns null. So that one cgroup cannot fill the table, a cgroup may
// take at most four times as much of the second half as it leaves free.
static __always_inline struct thread* insert_thread(__u64 task, __u64 cgroup_id) {
  const __s64 room = (__s64)(max_threads - thread_count);
  const bool is_in_second_half = room < (__s64)(max_threads / 2);
  if (is_in_second_half) {
    const __s64* taken = bpf_map_lookup_elem(&cgroup_threads, &cgroup_id);
    if (taken && *taken >= 4 * room) return NULL;
  }
  if (bpf_map_update_elem(&threads, &task, (const void*)&blank_thread, BPF_NOEXIST)) return NULL;
  __sync_fetch_and_add(&thread_count, 1);
  struct thread* thread = bpf_map_lookup_elem(&threads, &task);
  if (thread && is_in_second_half) {
    thread->counted_in = cgroup_id;
    count_cgroup_thread(cgroup_id, 1);
  }
  return thread;
}

static __always_inline void remove_thread(__u64 task, const struct thread* thread) {
  if (thread->counted_in) count_cgroup_thread(thread->counted_in, -1);
  if (!bpf_map_delete_elem(&threads, &task)) __sync_fetch_and_add(&thread_count, -1);
}

// The rate limit on a thread's renames and moves is a token bucket: 32 at once, and then ten a
// second. It can be overdrawn, so that a flood does not get one change through at each refill.
#define CHANGE_INTERVAL_NS (100 * 1000 * 1000ULL)
#define CHANGE_BURST 32
#define CHANGE_OVERDRAFT 8

// Records a rename or a move, and returns whether the thread is over its rate limit.
static __always_inline bool is_rate_limited(struct thread* thread) {
  const __u64 now_ns = bpf_ktime_get_ns();
  const __u64 ahead_ns =
      thread->bucket_full_at_ns > now_ns ? thread->bucket_full_at_ns - now_ns : 0;
  if (ahead_ns < (CHANGE_BURST + CHANGE_OVERDRAFT) * CHANGE_INTERVAL_NS) {
    thread->bucket_full_at_ns = now_ns + ahead_ns + CHANGE_INTERVAL_NS;
  }
  return ahead_ns >= CHANGE_BURST * CHANGE_INTERVAL_NS;
}

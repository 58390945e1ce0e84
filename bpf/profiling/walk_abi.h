// How the sampler finds the frames of an interpreter. User space describes each runtime as a walk:
// where its frames begin, and a list of loads to run on each frame. script_walk.bpf.h runs the
// walk at the sample. The symbolizer runs some of the same loads again, so they are defined here.
#pragma once

#include "bpf/abi.h"

#define PMU_MAX_SCRIPT_FRAMES 256  // a note in formats/notes.cpp quotes this number
#define PMU_MAX_START_LOADS 4
#define PMU_MAX_FRAME_LOADS 28
#define PMU_MAX_SEARCHED_THREADS 2048

// The table of walks is a hash table, in which a family's walk is in one of a few adjacent slots.
#define PMU_WALK_SLOTS 1024
#define PMU_WALK_PROBES 4

// The values that the loads of one frame work on. Each begins as 0, except for the frame's address.
// The first five are sent to user space.
enum pmu_value {
  PMU_FRAME,
  PMU_FUNCTION,
  PMU_POSITION,  // where the frame is in its function
  PMU_FLAGS,
  PMU_DETAIL,
  PMU_NEXT,  // the calling frame, or 0
  PMU_TEMPORARY,
  PMU_OTHER_TEMPORARY,
  PMU_VALUES,
};

// A function may be freed, and its memory used again, before the symbolizer reads its name. So some
// loads make a check word, which the symbolizer makes again from what it has read. Those loads may
// depend only on each other and on the values that are sent, and must not read the frame.
enum pmu_check_role { PMU_UNCHECKED, PMU_LEADS_TO_CHECK, PMU_CHECKED };

// Reads a field of the object that values[from] points to, into values[to].
struct pmu_load {
  __s32 offset;  // a multiple of `bytes`
  __u8 to;
  __u8 from;
  __u8 bytes;  // 1, 2, 4 or 8
  __u8 check_role;
  // The load is skipped unless (values[when] & mask) == expected.
  __u32 when;
  __u16 mask;
  __u16 expected;
};

// What PMU_FRAME is when the start loads run.
enum pmu_walk_origin {
  PMU_AT_ADDRESS,
  PMU_AT_THREAD_POINTER,  // plus `address`
  PMU_AT_FRAME_POINTER,   // the walk has no start loads, and this is the first frame
  PMU_AT_THREAD_STATE,    // the sampled thread's entry in the lists that `address` points to
};

// The offsets in a list of interpreters, each of which has a list of threads.
struct pmu_thread_lists {
  __u32 next_interpreter;
  __u32 first_thread;
  __u32 next_thread;
  __u32 pthread;  // the thread's pthread_t
};

struct pmu_walk {
  __u64 address;
  struct pmu_thread_lists lists;
  __u8 origin;
  __u8 is_urgent;  // every sample wakes user space
  // If this is not 0, the frames are an array with this stride. The start loads must then leave the
  // array's start in PMU_POSITION, and its length in words in PMU_FLAGS.
  __u16 stride;
  __u16 start_count;
  __u16 frame_count;
  // These leave the innermost frame in PMU_NEXT. What they leave in PMU_DETAIL is sent too.
  struct pmu_load start[PMU_MAX_START_LOADS];
  struct pmu_load frame[PMU_MAX_FRAME_LOADS];
};

struct pmu_walk_slot {
  __u64 family;  // 0 if the slot is free, or is being written
  __u64 written_ns;
  struct pmu_walk walk;
};

struct pmu_script_frame {
  __u64 values[PMU_NEXT];
  __u64 check;
  __u64 missed;  // a bit for each check load that failed, perhaps because its page was not resident
};

struct pmu_script_stack {
  __u32 depth;
  __u32 is_whole;
  __u64 detail;                                           // from the start loads
  struct pmu_script_frame frames[PMU_MAX_SCRIPT_FRAMES];  // innermost first
};

static inline __u64 pmu_hash(__u64 hash, __u64 value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
  return hash ^ (hash >> 29);
}

// A family is a process and its forks. An exec chooses these addresses, and a fork keeps them, so a
// new worker of a pre-fork server has its walk from its first sample on.
static inline __u64 pmu_family(__u64 stack_start, __u64 code_start, __u64 code_end) {
  return pmu_hash(pmu_hash(pmu_hash(0, stack_start), code_start), code_end) | 1ULL << 63;
}

static inline int pmu_load_applies(const struct pmu_load* load, const __u64* values) {
  return (values[load->when % PMU_VALUES] & load->mask) == load->expected;
}

// Runtimes keep tags in the low bits of pointers. Returns 0 for a null pointer.
static inline __u64 pmu_load_address(const struct pmu_load* load, const __u64* values) {
  const __u64 object = values[load->from % PMU_VALUES] & ~7ULL;
  return object < PMU_COPY_PAGE_BYTES ? 0 : object + load->offset;
}

// Takes the field out of the aligned word that holds it.
static inline __u64 pmu_load_field(const struct pmu_load* load, __u64 word) {
  return (word >> (load->offset & 7) * 8) & (~0ULL >> ((64 - load->bytes * 8) & 63));
}

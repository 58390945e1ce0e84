// What the programs that take stacks and their readers agree on.
#pragma once

#include "bpf/abi.h"

#define PMU_MAX_FRAMES 127  // the kernel's default perf_event_max_stack
#define PMU_SLOT_SHIFT 20   // samples are counted together for at most a millisecond

#define PMU_REGISTER_WORDS 33     // the start of struct pt_regs, which holds the user's registers
#define PMU_COPY_PAGE_BYTES 4096  // the smallest page
#define PMU_COPY_PAGES 9          // so about 32 KiB, wherever the stack pointer is in its page
#define PMU_RED_ZONE_BYTES 128    // below the stack pointer, where x86 code may keep registers

struct pmu_address_key {
  __u64 address;
  __u64 stack_id;  // 0 if there is no stack
  __u64 image_id;  // the same from one exec of a process to the next
  __u32 slot;      // of time
  __u32 pid;       // as the tool's pid namespace numbers it
  __u32 tid;
  __u32 in_kernel;
};

struct pmu_address_value {
  __u64 count;
  __u64 weight;
  __u64 first_ns;
  char comm[PMU_COMM_BYTES];
  char thread[PMU_COMM_BYTES];
};

// As the kernel finds it, which in user space is by frame pointers.
struct pmu_stack {
  __u32 depth;
  __u32 kernel_depth;
  __u64 frames[PMU_MAX_FRAMES];  // innermost first
};

// One sample, which is in no table, with what it takes to unwind its stack.
struct pmu_stack_copy {
  struct pmu_address_key key;
  struct pmu_address_value value;
  struct pmu_stack stack;
  __u64 odds;  // such a sample was copied with a chance of one in this many
  __u64 registers[PMU_REGISTER_WORDS];
  __u64 start;  // of the copied addresses. The words begin at the start of that page
  __u64 end;
  __u8 has_page[PMU_COPY_PAGES];  // up to the end: whether it could be read
  __u64 words[PMU_COPY_PAGES * PMU_COPY_PAGE_BYTES / 8];
  // The verifier cannot see that an offset in a page and the rest of that page fit together.
  __u8 spare[PMU_COPY_PAGE_BYTES];
};

struct pmu_identity {
  __u64 start_ns;
  __u32 pid;
  __u32 own_pid;
};

struct pmu_sampled_process {
  struct pmu_identity self;
  struct pmu_identity parent;
  __u64 time_ns;
  __u32 uid;
  __u32 runs_parents_code;  // it has not called exec
};

// One sample of `serve --profile`. It has all that its reader needs, so that can start at any time.
struct pmu_profile_sample {
  struct pmu_stack_copy copy;  // of the key, only the pid, the image and in_kernel are set
  struct pmu_sampled_process process;
  __u64 cgroup_id;
  __u64 code_pages;   // changes when code is mapped or unmapped
  __u64 stack_start;  // as in /proc/PID/stat; each exec chooses another
  __u32 event;
  __u32 has_registers;
};

// The types that the sampling programs and user space share.
#pragma once

#include "bpf/profiling/walk_abi.h"

#define PMU_MAX_PROFILED 8  // events that one sampler tells apart; `hot` has only event 0
#define PMU_MAX_FRAMES 127  // the kernel's default perf_event_max_stack
#define PMU_SLOT_SHIFT 20   // samples are counted together for at most a millisecond

#define PMU_REGISTER_WORDS 33   // the start of struct pt_regs, which holds the user's registers
#define PMU_COPY_PAGES 9        // so about 32 KiB, wherever the stack pointer is in its page
#define PMU_RED_ZONE_BYTES 128  // below the stack pointer, where x86 code may keep registers

#define PMU_ONE (1ULL << 16)  // 1 as a fixed-point rate or probability

#define PMU_IN_GUEST (~0ULL)  // the address of a sample that was taken inside a KVM guest

// Samples with the same key may be counted together.
struct pmu_address_key {
  __u64 address;   // the innermost frame, or the instruction that caused a precise event
  __u64 stack_id;  // 0 if there is no stack
  __u64 image_id;  // stays the same from one exec of a process until the next
  __u32 slot;      // the time, shifted by PMU_SLOT_SHIFT
  __u32 pid;       // as the pid namespace of user space numbers it; 0 outside that namespace
  __u32 tid;
  __u32 in_kernel;  // the number of kernel frames
};

struct pmu_address_value {
  __u64 count;
  __u64 weight;  // the events that the samples stand for
  __u64 first_ns;
  char comm[PMU_COMM_BYTES];
  char thread[PMU_COMM_BYTES];
};

// A call stack as the kernel finds it. In user space the kernel follows frame pointers.
struct pmu_stack {
  __u32 depth;
  __u32 kernel_depth;
  __u64 frames[PMU_MAX_FRAMES];  // innermost first
};

struct pmu_identity {
  __u64 start_ns;
  __u32 pid;
  __u32 own_pid;  // in the process's own pid namespace
};

struct pmu_sampled_process {
  struct pmu_identity self;
  struct pmu_identity parent;
  __u64 time_ns;
  __u32 uid;
  __u32 runs_parents_code;  // the process has not called exec
};

// What the programs learn about one sample before they copy its stack.
struct pmu_sample {
  struct pmu_address_key key;
  struct pmu_address_value value;
  __u64 event;
  // The continuous profile sets these four in every sample, so that a symbolizer can start at any
  // time. `hot` learns of a process from a notice.
  struct pmu_sampled_process process;
  __u64 cgroup_id;
  __u64 code_pages;   // changes when code is mapped or unmapped
  __u64 stack_start;  // as in /proc/PID/stat; each exec chooses another
  struct pmu_stack stack;
};

// The user's registers and the top of the user's stack.
struct pmu_stack_copy {
  __u64 registers[PMU_REGISTER_WORDS];
  __u64 thread_pointer;
  __u64 start;  // the first copied address; `words` begins at the start of its page
  __u64 end;
  __u64 outer_start;  // a part of a second stack, in the pages of `words` that follow
  __u64 outer_end;
  __u64 is_go_thread;  // these four are described in StackCopy::Go
  __u64 goroutine_sp;
  __u64 goroutine_pc;
  __u64 goroutine_link;
  __u8 has_page[PMU_COPY_PAGES];  // for each page in use: whether it could be read
  __u64 words[PMU_COPY_PAGES * PMU_COPY_PAGE_BYTES / 8];
  // The verifier cannot see that an offset in a page and the rest of that page fit together.
  __u8 spare[PMU_COPY_PAGE_BYTES];
};

// The record in the ring of samples.
struct pmu_sample_record {
  struct pmu_sample sample;
  // One in this many samples like this one was copied, and the rest were counted in the tables.
  __u64 inverse_probability;
  __u16 is_urgent;   // user space should pass the sample on at once
  __u16 has_script;  // if not, the record ends before `script`
  __u32 has_copy;    // if not, the record ends here
  struct pmu_stack_copy copy;
  struct pmu_script_stack script;
};

// The limit on each cgroup's samples of one event; see fair_draw.h. A load is a number of samples a
// second, times PMU_ONE, in which a costly sample counts as several.
struct pmu_stream_limit {
  __u64 max_load;
  __u64 window_us;     // over which a cgroup's load is averaged; 0 turns the limit off
  __u64 largest_load;  // of any cgroup before thinning; user space makes it fade
};

// What user space may change while the programs run.
struct pmu_sampler_settings {
  struct pmu_stream_limit limits[PMU_MAX_PROFILED];  // of the continuous profile, by event
  // The period of the CPU clock, or 0 to trust the kernel. After a change of period, the kernel
  // goes on reporting the clock's first period.
  __u64 clock_period_ns;
  __u64 broker_number;  // when it changes, every process is reported again
  // By CPU: the duty cycle of the software events for faults is 1 / 2^n.
  __u8 fault_duty_shift[PMU_MAX_CPUS];
};

// What the continuous profile has done on one CPU.
struct pmu_sampler_stats {
  __u64 overflows[PMU_MAX_PROFILED];  // by event
  __u64 events[PMU_MAX_PROFILED];     // by event: the sum of its overflows' periods
  __u64 burst_start_ns[PMU_MAX_PROFILED];
  // By event: the overflows in tasks, and those that were drawn. A costly one counts as several.
  __u64 offered_load[PMU_MAX_PROFILED];
  __u64 taken_load[PMU_MAX_PROFILED];
  __u64 ns;  // spent in the programs
};

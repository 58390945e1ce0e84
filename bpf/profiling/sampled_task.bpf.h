// Reads where a sampled task is, and which process it belongs to.
#pragma once

#include "bpf/profiling/sample_abi.h"
#include "bpf/target.bpf.h"

#define FRAME_BYTES sizeof(__u64)
#define PF_VCPU 0x1
#define PF_FORKNOEXEC 0x40
#define FIRST_CONTEXT_MARKER (-4095ULL)  // PERF_CONTEXT_MAX
#define SKIP_ONE_FRAME 1                 // in the flags of bpf_get_stack

// Where struct pt_regs has these registers on this architecture.
const volatile __u32 pc_word = 0;
const volatile __u32 sp_word = 0;
const volatile __u32 frame_pointer_word = 0;

struct bpf_perf_event_data_kern {
  void* regs;
} __attribute__((preserve_access_index));

struct task_struct___sample {
  __u64 self_exec_id;
  struct task_struct* real_parent;
} __attribute__((preserve_access_index));

// `registers` is the address of a struct pt_regs.
static __always_inline __u64 user_register(__u64 registers, __u32 word) {
  __u64 value = 0;
  bpf_probe_read_kernel(&value, sizeof(value), (__u64*)registers + word);
  return value;
}

// Reads the kernel's or the user's frames, as `flags` says, and returns their size in bytes. For a
// precise event the helper gives perf's own call chain, in which a marker precedes each part.
static __always_inline __u64 read_frames(void* ctx, __u64* frames, __u64 flags, bool* is_precise) {
  // The helper fills the rest of its buffer with zeros.
  __u64 bytes = bpf_get_stack(ctx, frames, PMU_MAX_FRAMES * FRAME_BYTES, flags);
  if (frames[0] >= FIRST_CONTEXT_MARKER) {
    *is_precise = true;
    bytes = bpf_get_stack(ctx, frames, PMU_MAX_FRAMES * FRAME_BYTES, flags | SKIP_ONE_FRAME);
  }
  barrier_var(bytes);
  // On some architectures the verifier must see that the size is aligned.
  return bytes > PMU_MAX_FRAMES * FRAME_BYTES ? 0 : bytes & ~(FRAME_BYTES - 1);
}

// The call chain of a precise event starts where the interrupt arrived, a little late. The CPU has
// put the address of the instruction that caused the event into the context's registers.
static __always_inline __u64 precise_address(void* ctx) {
  return user_register((__u64)BPF_CORE_READ((struct bpf_perf_event_data_kern*)ctx, regs), pc_word);
}

// Reads the sample's address, the kernel's frames if asked, and then the user's. Returns the user's
// program counter, or 0. On every architecture the innermost frame is the interrupted address. This
// may write up to PMU_MAX_FRAMES words past the end of `sample`.
static __always_inline __u64 read_stack(void* ctx, struct pmu_sample* sample, bool with_kernel) {
  struct pmu_stack* stack = &sample->stack;
  bool is_precise = false;
  const __u64 kernel_bytes = with_kernel ? read_frames(ctx, stack->frames, 0, &is_precise) : 0;
  __u64* user_frames = (void*)stack->frames + kernel_bytes;
  const __u64 user_bytes = read_frames(ctx, user_frames, BPF_F_USER_STACK, &is_precise);
  const __u64 depth = (kernel_bytes + user_bytes) / FRAME_BYTES;
  stack->kernel_depth = kernel_bytes / FRAME_BYTES;
  stack->depth = depth < PMU_MAX_FRAMES ? depth : PMU_MAX_FRAMES;
  sample->key.address = is_precise ? precise_address(ctx) : stack->frames[0];
  // The kernel gives no frames for a sample that interrupted a KVM guest.
  if (depth == 0) {
    sample->key.address = BPF_CORE_READ(current_task(), flags) & PF_VCPU ? PMU_IN_GUEST : 0;
  }
  return user_bytes > 0 ? *user_frames : 0;
}

static __always_inline void identify_pid(struct pmu_identity* identity, struct task_struct* task) {
  struct task_struct* leader = BPF_CORE_READ(task, group_leader);
  struct pid* pid = BPF_CORE_READ(leader, thread_pid);
  const __u32 level = BPF_CORE_READ(pid, level);
  struct upid* number = (void*)&pid->numbers[0] + level * bpf_core_type_size(struct upid);
  identity->own_pid = BPF_CORE_READ(number, nr);
  identity->start_ns = BPF_CORE_READ(leader, start_time);
}

// It is global so that the verifier goes through its loop once.
__noinline int visible_parent(void) {
  return (int)visible_pid(BPF_CORE_READ((struct task_struct___sample*)current_task(), real_parent));
}

// Identifies a process together with the program that it runs: an exec gives a new id.
static __always_inline __u64 image_of(struct task_struct* leader) {
  return pmu_hash(pmu_hash(BPF_CORE_READ(leader, start_time), BPF_CORE_READ(leader, tgid)),
                  BPF_CORE_READ((struct task_struct___sample*)leader, self_exec_id));
}

static __always_inline void describe_process(struct pmu_sampled_process* process, __u32 pid) {
  struct task_struct* task = current_task();
  process->self.pid = pid;
  process->parent.pid = visible_parent();
  process->time_ns = bpf_ktime_get_ns();
  process->uid = bpf_get_current_uid_gid();
  process->runs_parents_code = BPF_CORE_READ(task, group_leader, flags) & PF_FORKNOEXEC;
  identify_pid(&process->self, task);
  identify_pid(&process->parent, BPF_CORE_READ((struct task_struct___sample*)task, real_parent));
}

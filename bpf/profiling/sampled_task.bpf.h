// Reads where a sampled task is, and which process it belongs to.
#pragma once

#include "bpf/profiling/sample_abi.h"
#include "bpf/target.bpf.h"

#define FRAME_BYTES sizeof(__u64)
#define PF_FORKNOEXEC 0x40

struct task_struct___sample {
  __u64 self_exec_id;
  struct task_struct* real_parent;
} __attribute__((preserve_access_index));

static __always_inline __u64 hash_combine(__u64 hash, __u64 value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
  return hash ^ (hash >> 29);
}

// Reads the kernel's frames, if asked, and then the user's. Returns the user's program counter, or
// 0. On every architecture the innermost frame is the interrupted address. This may write up to
// PMU_MAX_FRAMES words past the end of `stack`.
static __always_inline __u64 read_stack(void* ctx, struct pmu_stack* stack, bool with_kernel) {
  // The helper fills the rest of its buffer with zeros.
  __u64 kernel_bytes =
      with_kernel ? bpf_get_stack(ctx, stack->frames, sizeof(stack->frames), 0) : 0;
  barrier_var(kernel_bytes);
  if (kernel_bytes > sizeof(stack->frames)) kernel_bytes = 0;
  // On some architectures the verifier must see that the offset is aligned.
  kernel_bytes &= ~(FRAME_BYTES - 1);
  __u64* user_frames = (void*)stack->frames + kernel_bytes;
  const long user_bytes = bpf_get_stack(ctx, user_frames, sizeof(stack->frames), BPF_F_USER_STACK);
  const __u64 depth = (kernel_bytes + (user_bytes > 0 ? user_bytes : 0)) / FRAME_BYTES;
  stack->kernel_depth = kernel_bytes / FRAME_BYTES;
  stack->depth = depth < PMU_MAX_FRAMES ? depth : PMU_MAX_FRAMES;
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
  return hash_combine(hash_combine(BPF_CORE_READ(leader, start_time), BPF_CORE_READ(leader, tgid)),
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

// Counts the addresses at which an event overflows while the target runs.
#include "sample_abi.h"
#include "target.bpf.h"

char LICENSE[] SEC("license") = "Dual MIT/GPL";

#define FRAME_BYTES sizeof(__u64)

// The period lies behind the registers, whose size depends on the architecture.
struct bpf_perf_event_data___sample {
  __u64 sample_period;
} __attribute__((preserve_access_index));

struct task_struct___sample {
  __u64 start_time;
  __u64 self_exec_id;
  struct task_struct* real_parent;
} __attribute__((preserve_access_index));

const volatile bool with_stacks = false;

__u64 new_addresses = 0;
__u64 lost_samples = 0;
__u64 lost_stacks = 0;

// take_sample writes it and the tool empties it as it fills. When it is full, a sample
// at a new address is counted in lost_samples.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 32768);
  __type(key, struct pmu_address_key);
  __type(value, struct pmu_address_value);
} addresses SEC(".maps");

// By a hash of their frames: the kernel's own stack map drops a stack whose bucket is taken.
// Written and emptied as addresses is. When it is full, a sample keeps its innermost frame and is
// counted in lost_stacks.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8192);
  __type(key, __u64);
  __type(value, struct pmu_stack);
} stacks SEC(".maps");

// The images that were announced. One that is evicted is announced again, which does no harm.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 8192);
  __type(key, __u64);
  __type(value, __u8);
} announced SEC(".maps");

// Has the tool open a process's files while it lives. When it is full, the next sample tries again.
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} new_processes SEC(".maps");

// Holds the events through which the kernel reports mappings. No program uses it.
struct {
  __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
  __type(key, __u32);
  __type(value, __u32);
} memory_changes SEC(".maps");

// The verifier cannot see that the two parts of a stack fit together, so there is room for both.
struct stack_scratch {
  struct pmu_stack stack;
  __u64 spare[PMU_MAX_FRAMES];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct stack_scratch);
} scratch SEC(".maps");

static __always_inline __u64 mix(__u64 hash, __u64 value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
  return hash ^ (hash >> 29);
}

static __always_inline __u64 store_stack(void* ctx) {
  const __u32 first = 0;
  struct pmu_stack* stack = bpf_map_lookup_elem(&scratch, &first);
  if (!stack) return 0;
  // The helper fills the rest of its buffer with zeros.
  const __u64 kernel_bytes = bpf_get_stack(ctx, stack->frames, sizeof(stack->frames), 0);
  if (kernel_bytes > sizeof(stack->frames)) return 0;
  const long user_bytes = bpf_get_stack(ctx, (void*)stack->frames + kernel_bytes,
                                        sizeof(stack->frames), BPF_F_USER_STACK);
  const __u64 depth = (kernel_bytes + (user_bytes > 0 ? user_bytes : 0)) / FRAME_BYTES;
  stack->kernel_depth = kernel_bytes / FRAME_BYTES;
  stack->depth = depth < PMU_MAX_FRAMES ? depth : PMU_MAX_FRAMES;

  __u64 id = 0;
  for (int i = 0; i < PMU_MAX_FRAMES; i++) id = mix(id, stack->frames[i]);
  id |= 1;
  // Another CPU may store the same stack at the same time.
  if (!bpf_map_lookup_elem(&stacks, &id)) bpf_map_update_elem(&stacks, &id, stack, BPF_NOEXIST);
  return bpf_map_lookup_elem(&stacks, &id) ? id : 0;
}

static __always_inline __u32 own_pid(struct task_struct* leader) {
  struct pid* pid = BPF_CORE_READ(leader, thread_pid);
  const __u32 level = BPF_CORE_READ(pid, level);
  struct upid* number = (void*)&pid->numbers[0] + level * bpf_core_type_size(struct upid);
  return BPF_CORE_READ(number, nr);
}

static __always_inline void announce(struct task_struct* leader,
                                     const struct pmu_address_key* key) {
  if (key->pid == 0 || bpf_map_lookup_elem(&announced, &key->image_id)) return;
  struct pmu_sampled_process process = {
      .pid = key->pid,
      .parent_pid = visible_pid(BPF_CORE_READ((struct task_struct___sample*)leader, real_parent)),
      .own_pid = own_pid(leader),
      .uid = bpf_get_current_uid_gid(),
  };
  const __u8 yes = 1;
  if (bpf_ringbuf_output(&new_processes, &process, sizeof(process), 0) == 0) {
    bpf_map_update_elem(&announced, &key->image_id, &yes, BPF_ANY);
  }
}

// The innermost frame is the interrupted address, on every architecture.
static __always_inline bool read_address(void* ctx, struct pmu_address_key* key) {
  key->in_kernel = bpf_get_stack(ctx, &key->address, FRAME_BYTES, 0) > 0;
  return key->in_kernel || bpf_get_stack(ctx, &key->address, FRAME_BYTES, BPF_F_USER_STACK) > 0;
}

SEC("perf_event")
int take_sample(struct bpf_perf_event_data___sample* ctx) {
  struct task_struct* task = current_task();
  if (!is_target(task) || (__u32)bpf_get_current_pid_tgid() == 0) return 0;

  struct pmu_address_key key = {};
  if (!read_address(ctx, &key)) {
    __sync_fetch_and_add(&lost_samples, 1);
    return 0;
  }
  struct task_struct* leader = BPF_CORE_READ(task, group_leader);
  struct task_struct___sample* process = (void*)leader;
  key.pid = visible_pid(task);
  key.image_id = mix(mix(BPF_CORE_READ(process, start_time), BPF_CORE_READ(leader, tgid)),
                     BPF_CORE_READ(process, self_exec_id));
  if (with_stacks) {
    key.stack_id = store_stack(ctx);
    if (key.stack_id == 0) __sync_fetch_and_add(&lost_stacks, 1);
  }

  struct pmu_address_value fresh = {
      .count = 1, .weight = ctx->sample_period, .first_ns = bpf_ktime_get_ns()};
  struct pmu_address_value* value = bpf_map_lookup_elem(&addresses, &key);
  if (!value) {
    BPF_CORE_READ_STR_INTO(&fresh.comm, leader, comm);
    if (bpf_map_update_elem(&addresses, &key, &fresh, BPF_NOEXIST) == 0) {
      __sync_fetch_and_add(&new_addresses, 1);
      announce(leader, &key);
      return 0;
    }
    value = bpf_map_lookup_elem(&addresses, &key);  // another CPU may have been first
  }
  if (value) {
    __sync_fetch_and_add(&value->count, 1);
    __sync_fetch_and_add(&value->weight, fresh.weight);
  } else {
    __sync_fetch_and_add(&lost_samples, 1);
  }
  return 0;
}

SEC("tp_btf/task_rename")
int BPF_PROG(notice_exec, struct task_struct* task) {
  follow_exec(task);
  return 0;
}

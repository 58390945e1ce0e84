// Counts the addresses and stacks at which an event overflows while the target runs.
#include "bpf/profiling/copy_draw.bpf.h"
#include "bpf/profiling/sample_abi.h"
#include "bpf/profiling/sampled_task.bpf.h"

char LICENSE[] SEC("license") = "Dual MIT/GPL";

#define TLB_REMOTE_SEND_IPI 4

// The tool sets these two. The kernel's CPU clock reports its first period after any change.
__u64 clock_period_ns = 0;
__u32 active_half = 0;

__u64 lost_samples = 0;
__u64 lost_stacks = 0;

// Samples go to one half, while the tool empties the other. When it is full, a sample at a new
// address is counted in lost_samples.
struct address_table {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 32768);
  __type(key, struct pmu_address_key);
  __type(value, struct pmu_address_value);
};
struct address_table addresses_0 SEC(".maps");
struct address_table addresses_1 SEC(".maps");

// By a hash of their frames: the kernel's own stack map drops a stack whose bucket is taken.
// Written and emptied as the addresses are. When it is full, a sample keeps its innermost frame
// and is counted in lost_stacks.
struct stack_table {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, __u64);
  __type(value, struct pmu_stack);
};
struct stack_table stacks_0 SEC(".maps");
struct stack_table stacks_1 SEC(".maps");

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
  __uint(max_entries, 1 << 18);
} new_processes SEC(".maps");

// Holds the events through which the kernel reports mappings. No program uses it.
struct {
  __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
  __type(key, __u32);
  __type(value, __u32);
} memory_changes SEC(".maps");

struct sample_scratch {
  struct pmu_address_key key;
  struct pmu_address_value value;
  struct pmu_stack stack;
  // The verifier cannot see that the two parts of a stack fit together, so there is room for both.
  __u64 spare[PMU_MAX_FRAMES];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct sample_scratch);
} scratch SEC(".maps");

// Global, so that the verifier goes through its loops once.
__noinline int read_ids(void) {
  const __u32 first = 0;
  struct sample_scratch* sample = bpf_map_lookup_elem(&scratch, &first);
  struct task_struct* task = current_task();
  if (!sample) return 0;
  sample->key.pid = visible_pid(task);
  sample->key.tid = visible_number(BPF_CORE_READ(task, thread_pid));
  return 0;
}

static __noinline void announce(const struct pmu_address_key* key) {
  if (key->pid == 0 || bpf_map_lookup_elem(&announced, &key->image_id)) return;
  struct pmu_sampled_process process = {};
  describe_process(&process, key->pid);
  const __u8 yes = 1;
  if (bpf_ringbuf_output(&new_processes, &process, sizeof(process), 0) == 0) {
    bpf_map_update_elem(&announced, &key->image_id, &yes, BPF_ANY);
  }
}

static __always_inline void count_in(void* addresses, void* stacks, struct sample_scratch* sample) {
  __u64* id = &sample->key.stack_id;
  // Another CPU may store the same stack at the same time.
  if (!bpf_map_lookup_elem(stacks, id) &&
      bpf_map_update_elem(stacks, id, &sample->stack, BPF_NOEXIST) != 0 &&
      !bpf_map_lookup_elem(stacks, id)) {
    *id = 0;
    __sync_fetch_and_add(&lost_stacks, 1);
  }
  // The key has the thread, so no other CPU writes this entry.
  struct pmu_address_value* value = bpf_map_lookup_elem(addresses, &sample->key);
  if (value) {
    value->count += 1;
    value->weight += sample->value.weight;
  } else if (bpf_map_update_elem(addresses, &sample->key, &sample->value, BPF_NOEXIST) != 0) {
    __sync_fetch_and_add(&lost_samples, 1);
  }
}

// Copies or counts the sample whose stack is in the scratch.
__noinline int keep_sample(__u64 weight, __u64 user_pc) {
  const __u32 first = 0;
  struct sample_scratch* sample = bpf_map_lookup_elem(&scratch, &first);
  if (!sample) return 0;
  struct task_struct* task = current_task();
  struct task_struct* leader = BPF_CORE_READ(task, group_leader);
  struct pmu_address_key* key = &sample->key;
  read_ids();
  key->address = sample->stack.frames[0];
  key->in_kernel = sample->stack.kernel_depth;
  key->image_id = image_of(leader);
  announce(key);

  // The time is read after the announcement, so the tool has that before it takes the sample.
  const __u64 now = bpf_ktime_get_ns();
  key->slot = now >> PMU_SLOT_SHIFT;
  sample->value = (struct pmu_address_value){.count = 1, .weight = weight, .first_ns = now};
  BPF_CORE_READ_STR_INTO(&sample->value.comm, leader, comm);
  BPF_CORE_READ_STR_INTO(&sample->value.thread, task, comm);
  if (key->pid != 0 && user_pc != 0 && copy_sample(key, &sample->value, &sample->stack, user_pc)) {
    return 0;
  }
  // Outside the tool's namespace the thread has no number, so tell it apart by the host's.
  if (key->pid == 0) key->image_id = bpf_get_current_pid_tgid();
  __u64 id = 0;
  for (int i = 0; i < PMU_MAX_FRAMES; i++) id = stir(id, sample->stack.frames[i]);
  key->stack_id = id | 1;
  if (active_half) {
    count_in(&addresses_1, &stacks_1, sample);
  } else {
    count_in(&addresses_0, &stacks_0, sample);
  }
  return 0;
}

static __always_inline int take(void* ctx, __u64 weight, bool with_kernel) {
  if (!is_target(current_task()) || (__u32)bpf_get_current_pid_tgid() == 0) return 0;
  const __u32 first = 0;
  struct sample_scratch* sample = bpf_map_lookup_elem(&scratch, &first);
  if (!sample) return 0;
  __u64 user_pc = read_stack(ctx, &sample->stack, with_kernel);
  if (!with_kernel && user_pc == 0) user_pc = read_stack(ctx, &sample->stack, true);
  if (sample->stack.depth == 0) {
    __sync_fetch_and_add(&lost_samples, 1);
  } else {
    keep_sample(weight, user_pc);
  }
  return 0;
}

SEC("perf_event")
int take_sample(struct bpf_perf_event_data___sample* ctx) {
  const __u64 period = ctx->sample_period;
  return take(ctx, clock_period_ns ? clock_period_ns : period, true);
}

// Takes every `shootdown_period`th on average. The kernel's stack would always end in this hook,
// so it is taken only from a thread that has no other.
const volatile __u32 shootdown_period = 1;

SEC("tp_btf/tlb_flush")
int BPF_PROG(take_shootdown, int reason) {
  if (reason != TLB_REMOTE_SEND_IPI || bpf_get_prandom_u32() % shootdown_period != 0) return 0;
  return take(ctx, shootdown_period, false);
}

SEC("tp_btf/task_rename")
int BPF_PROG(notice_exec, struct task_struct* task) {
  follow_exec(task);
  return 0;
}

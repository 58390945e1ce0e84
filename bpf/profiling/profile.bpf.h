// The always-on profile. Overflows are cheap and stacks are not, so each cgroup has its stack
// copied at only so many of its overflows. One with few gets them all, whatever its neighbours do.
#pragma once

#include "bpf/counting/messages.bpf.h"
#include "bpf/profiling/sampled_task.bpf.h"
#include "bpf/profiling/stack_copy.bpf.h"

// A cgroup's debt is measured in samples.
#define PARTS_OF_SAMPLE 1024
#define FREE_SAMPLES 8
#define SAMPLES_PER_HALVING 8
#define MOST_HALVINGS 20

#define LEAST_PROFILE_BURST_NS 8000000
#define MOST_SAMPLE_NS 200000  // more than this is a hypervisor's doing
#define MOST_PERIOD (1ULL << 40)
#define CODE_AGE_SHIFT 33  // about as long as the reader trusts what /proc has shown it

const volatile __u32 clock_event = PMU_MAX_PROFILED;

// The exporter writes these. The kernel's CPU clock reports its first period after any change.
volatile __u64 profile_clock_ns = 0;
volatile __u64 sample_price_ns = 0;  // the time between a busy cgroup's samples of one event
// By CPU: its events for faults are on for one part of the time in two to this power.
volatile __u8 fault_halvings[PMU_MAX_CPUS] = {};

struct account {
  __u64 debt;  // in parts of a sample, so that a change of price leaves it as it is
  __u64 at_ns;
};

// By cgroup and event. Two CPUs may race, and an entry may be evicted, which only makes a sample
// free.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, struct account);
} accounts SEC(".maps");

// The processes whose mappings the reader knows. For any other it is woken, while that still lives.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __u64);
} known_code SEC(".maps");

// Returns the odds against which this overflow was chosen, or 0. They are set before the draw, so
// the samples stand for all overflows without bias.
static __noinline __u64 draw_for_cgroup(__u64 cgroup_id, __u32 event, __u64 now) {
  const __u64 key = cgroup_id * PMU_MAX_PROFILED + event;
  struct account* known = bpf_map_lookup_elem(&accounts, &key);
  const struct account last = known ? *known : (struct account){};
  const __u64 repaid =
      now > last.at_ns ? (now - last.at_ns) / (sample_price_ns / PARTS_OF_SAMPLE | 1) : 0;
  const __u64 owed = last.debt > repaid ? last.debt - repaid : 0;
  const __u64 debt = owed / PARTS_OF_SAMPLE;
  __u64 halvings = debt > FREE_SAMPLES ? (debt - FREE_SAMPLES) / SAMPLES_PER_HALVING : 0;
  const __u64 unread = bpf_ringbuf_query(&stack_copies, BPF_RB_AVAIL_DATA);
  if (unread > copy_ring_bytes / 2)
    halvings += (unread - copy_ring_bytes / 2) * 16 / copy_ring_bytes;
  const __u64 odds = 1ULL << (halvings < MOST_HALVINGS ? halvings : MOST_HALVINGS);
  if (bpf_get_prandom_u32() & (odds - 1)) return 0;
  const struct account account = {owed + PARTS_OF_SAMPLE, now};
  if (known) {
    *known = account;
  } else {
    bpf_map_update_elem(&accounts, &key, &account, BPF_ANY);
  }
  return odds;
}

// Global, so that the verifier goes through its loop once.
__noinline int own_visible_pid(void) { return (int)visible_pid(current_task()); }

// Returns whether the reader should look at the process now.
static __noinline bool describe_sampled(struct pmu_profile_sample* sample) {
  struct task_struct* leader = BPF_CORE_READ(current_task(), group_leader);
  struct mm_struct___copy* memory = BPF_CORE_READ((struct task_struct___copy*)current_task(), mm);
  struct pmu_address_key* key = &sample->copy.key;
  key->pid = own_visible_pid();
  key->image_id = image_of(leader);
  key->in_kernel = sample->copy.stack.kernel_depth;
  BPF_CORE_READ_STR_INTO(&sample->copy.value.comm, leader, comm);
  describe_process(&sample->process, key->pid);
  sample->code_pages = BPF_CORE_READ(memory, exec_vm);
  sample->stack_start = BPF_CORE_READ(memory, start_stack);
  if (!memory || key->pid == 0) return false;

  const __u64 image = key->image_id;
  const __u64 version = stir(sample->code_pages, sample->process.time_ns >> CODE_AGE_SHIFT);
  const __u64* known = bpf_map_lookup_elem(&known_code, &image);
  if (known && *known == version) return false;
  bpf_map_update_elem(&known_code, &image, &version, BPF_ANY);
  return true;
}

static __always_inline bool send_sample(void* context, __u64 cgroup_id, __u32 event, __u64 weight) {
  struct pmu_profile_sample* sample = bpf_ringbuf_reserve(&stack_copies, sizeof(*sample), 0);
  if (!sample) return false;
  // This may write past its stack, so it comes first.
  const __u64 user_pc = read_stack(context, &sample->copy.stack, true);
  sample->copy.odds = 1;
  sample->copy.value.count = 1;
  sample->copy.value.weight = weight;
  sample->cgroup_id = cgroup_id;
  sample->event = event;
  const __u64 registers = user_pc ? find_user_registers(user_pc) : 0;
  sample->has_registers = false;
  if (registers) {
    sample->has_registers = true;
    copy_registers_and_stack(&sample->copy, registers);
  }
  const bool wakes = describe_sampled(sample) ||
                     bpf_ringbuf_query(&stack_copies, BPF_RB_AVAIL_DATA) > copy_ring_bytes / 4;
  bpf_ringbuf_submit(sample, wakes ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP);
  return true;
}

// Takes an overflow of a profiled event. Its call counts for `hook`, unless that is PMU_HOOKS.
static __noinline int profile(struct bpf_perf_event_data___sample* context, __u32 event,
                              enum pmu_hook hook, __u32 halvings) {
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (!totals || event >= PMU_MAX_PROFILED) return 0;
  const __u64 now = bpf_ktime_get_ns();
  if (hook < PMU_HOOKS && ++totals->hooks[hook].calls % PMU_BURST_SAMPLES == 0) {
    if (!halvings && now - totals->profile_burst_start_ns < LEAST_PROFILE_BURST_NS)
      request(PMU_WANTS_PERIODS);
    totals->profile_burst_start_ns = now;
  }
  __u64 period = context->sample_period;
  barrier_var(period);
  if (event == clock_event) period = profile_clock_ns;
  if (period > MOST_PERIOD) return 0;
  totals->profiled[event] += period;
  if ((__u32)bpf_get_current_pid_tgid() == 0) return 0;

  const __u64 cgroup_id = id_of(cgroup_of(current_task(), false), false);
  const __u64 odds = draw_for_cgroup(cgroup_id, event, now);
  if (odds) {
    const bool sent = send_sample(context, cgroup_id, event, period * odds << halvings);
    totals->profile_samples += sent;
    totals->lost_profile_samples += !sent;
  }
  const __u64 spent_ns = bpf_ktime_get_ns() - now;
  totals->hooks[PMU_HOOK_PROFILE_CALL].ns += spent_ns < MOST_SAMPLE_NS ? spent_ns : MOST_SAMPLE_NS;
  return 0;
}

static __always_inline int profile_own(void* context, __u32 event) {
  if (event == clock_event) return profile(context, event, PMU_HOOK_PROFILE_INTERRUPT, 0);
  const __u32 halvings = fault_halvings[bpf_get_smp_processor_id() % PMU_MAX_CPUS];
  return profile(context, event, PMU_HOOK_PROFILE_CALL, halvings % 8);
}

// For the events that no counter counts: the clock, and faults. Only those in use are loaded.
#define PROFILE(event) \
  SEC("perf_event") int on_profile_##event(void* context) { return profile_own(context, event); }
// clang-format off
PROFILE(0) PROFILE(1) PROFILE(2) PROFILE(3) PROFILE(4) PROFILE(5) PROFILE(6) PROFILE(7)

// The sampler of both `hot` and `serve --profile`. Every sample goes through take_sample, and every
// copy of a stack is made in send_sample, which also walks an interpreter's frames.
//
// `hot` keeps every sample: one that is not drawn for a copy is counted in sample_tables.bpf.h.
// The continuous profile keeps only the samples that are drawn, and scales up their weights.
#include "bpf/profiling/copy_draw.bpf.h"
#include "bpf/profiling/sample_tables.bpf.h"
#include "bpf/profiling/script_walk.bpf.h"
#include "bpf/profiling/streams.bpf.h"
#include "bpf/shared_overflow.bpf.h"

char LICENSE[] SEC("license") = "Dual MIT/GPL";

#define TLB_REMOTE_SEND_IPI 4

// A sample that seems to take longer was interrupted by a hypervisor.
#define MAX_SAMPLE_NS 200000
// The continuous profile reports a known process again after 2^35 ns (34 s), so that the broker
// does not forget it.
#define PROCESS_AGE_SHIFT 35

const volatile bool continuous = false;
const volatile __u32 clock_event = PMU_MAX_PROFILED;
const volatile __u8 event_of_counter[PMU_MAX_COUNTERS] = {};
const volatile __u32 shootdown_period = 1;
// Waking user space for each record would cost the sampled task more than the copy does, so it is
// woken when this many bytes are unread.
#define WAKEUP_BYTES (1 << 20)

// The processes that user space has been told of: from image_id to a version of their mappings.
// A process that is evicted is reported again, which does no harm.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __u64);
} known_processes SEC(".maps");

// Carries a pmu_sampled_process for each process that is new, before its first sample. The broker
// opens only the files of processes that have been reported here.
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1);  // set at load time
} notices SEC(".maps");

// A record tells the continuous profile that faults overflow too often.
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1);  // set at load time
} bursts SEC(".maps");

// Holds the events through which the kernel reports mappings. No program uses it.
struct {
  __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
  __type(key, __u32);
  __type(value, __u32);
} memory_changes SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct pmu_sampler_stats);
} stats SEC(".maps");

struct sample_scratch {
  struct pmu_sample sample;
  // The verifier cannot see that the two parts of a stack fit together, so there is room for both.
  __u64 spare[PMU_MAX_FRAMES];
};

// The sample that is being taken, which is too large for the BPF stack.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct sample_scratch);
} scratch SEC(".maps");

// It is global so that the verifier goes through its loops once.
__noinline int read_ids(void) {
  struct pmu_sample* sample = own_entry(&scratch);
  struct task_struct* task = current_task();
  if (!sample) return 0;
  sample->key.pid = visible_pid(task);
  // The continuous profile does not tell threads apart.
  sample->key.tid = continuous ? sample->key.pid : visible_number(BPF_CORE_READ(task, thread_pid));
  return 0;
}

// Describes the sampled process where user space needs that. Returns true if the process is new to
// user space, which should then read its mappings at once.
static __noinline bool report_process(struct pmu_sample* sample) {
  __u64 version = 0;
  if (continuous) {
    // Unlike `hot`, the symbolizer gets no record of each mmap, so new code makes a new version.
    struct mm_struct___copy* memory = BPF_CORE_READ((struct task_struct___copy*)current_task(), mm);
    describe_process(&sample->process, sample->key.pid);
    sample->code_pages = BPF_CORE_READ(memory, exec_vm);
    sample->stack_start = BPF_CORE_READ(memory, start_stack);
    if (!memory) return false;
    version = pmu_hash(sample->code_pages, settings.broker_number);
    version = pmu_hash(version, sample->process.time_ns >> PROCESS_AGE_SHIFT);
  }
  if (sample->key.pid == 0) return false;
  const __u64* known = bpf_map_lookup_elem(&known_processes, &sample->key.image_id);
  if (known && *known == version) return false;
  if (!continuous) describe_process(&sample->process, sample->key.pid);
  // The continuous profile's broker reads the ring when it is asked. If the ring is full, the next
  // sample tries again.
  const __u64 flags = continuous ? BPF_RB_NO_WAKEUP : 0;
  if (bpf_ringbuf_output(&notices, &sample->process, sizeof(sample->process), flags)) return false;
  bpf_map_update_elem(&known_processes, &sample->key.image_id, &version, BPF_ANY);
  return true;
}

static __always_inline void submit_record(struct pmu_sample_record* record,
                                          const struct pmu_sample* sample, bool is_urgent) {
  bpf_probe_read_kernel(&record->sample, sizeof(record->sample), sample);
  record->is_urgent = is_urgent;
  const bool wakes = is_urgent || bpf_ringbuf_query(&samples, BPF_RB_AVAIL_DATA) > WAKEUP_BYTES;
  bpf_ringbuf_submit(record, wakes ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP);
}

// Writes a sample to the ring, with a copy of the user's stack if it has one. Returns false if it
// wrote nothing.
static __always_inline bool send_sample(const struct pmu_sample* sample, __u64 user_pc,
                                        __u64 inverse_probability, bool is_urgent) {
  const __u64 registers = user_pc ? find_user_registers(user_pc) : 0;
  struct pmu_sample_record* record;
  if (!registers) {
    if (!continuous) return false;
    record = bpf_ringbuf_reserve(&samples, __builtin_offsetof(struct pmu_sample_record, copy), 0);
    if (!record) return false;
    record->has_copy = false;
    submit_record(record, sample, is_urgent);
    return true;
  }
  const enum walk_result walked = walk_script(registers);
  if (walked == HAS_NO_WALK) {
    record = bpf_ringbuf_reserve(&samples, __builtin_offsetof(struct pmu_sample_record, script), 0);
    if (!record) return false;
  } else {
    record = bpf_ringbuf_reserve(&samples, sizeof(*record), 0);
    if (!record) return false;
    copy_script_stack(&record->script);
  }
  record->has_script = walked != HAS_NO_WALK;
  record->inverse_probability = inverse_probability;
  record->has_copy = true;
  copy_registers_and_stack(&record->copy, registers);
  submit_record(record, sample, is_urgent || walked == WALKED_URGENTLY);
  return true;
}

// Completes the sample whose stack is in the scratch, and sends or counts it. Returns false if the
// sample is lost.
__noinline int keep_sample(__u64 weight, __u64 user_pc) {
  struct pmu_sample* sample = own_entry(&scratch);
  if (!sample) return false;
  struct task_struct* task = current_task();
  struct task_struct* leader = BPF_CORE_READ(task, group_leader);
  read_ids();
  sample->key.in_kernel = sample->stack.kernel_depth;
  sample->key.image_id = image_of(leader);
  const bool is_new = report_process(sample);

  // The time is read after the notice, so user space has the process before it takes the sample.
  const __u64 now_ns = bpf_ktime_get_ns();
  sample->key.slot = now_ns >> PMU_SLOT_SHIFT;
  sample->value = (struct pmu_address_value){.count = 1, .weight = weight, .first_ns = now_ns};
  BPF_CORE_READ_STR_INTO(&sample->value.comm, leader, comm);
  BPF_CORE_READ_STR_INTO(&sample->value.thread, task, comm);

  // The continuous profile has drawn already. `hot` draws among the stacks that can be unwound,
  // with one bucket for the whole target.
  __u64 inverse_probability = 1;
  if (!continuous) inverse_probability = sample->key.pid && user_pc ? draw_for_copy(now_ns) : 0;
  if (inverse_probability && send_sample(sample, user_pc, inverse_probability, is_new)) return true;
  if (continuous) return false;
  count_in_tables(sample);
  return true;
}

// Takes a sample of the running task, which stands for `weight` events.
static __noinline int take_sample(void* context, __u32 event, __u64 weight, bool with_kernel) {
  struct pmu_sample* sample = own_entry(&scratch);
  struct pmu_sampler_stats* totals = continuous ? own_entry(&stats) : NULL;
  if (!sample || (__u32)bpf_get_current_pid_tgid() == 0 || !is_target(current_task())) return 0;
  sample->event = event;

  // The continuous profile draws first, so that most overflows cost no walk of the stack.
  __u64 start_ns = 0;
  if (totals) {
    start_ns = bpf_ktime_get_ns();
    sample->cgroup_id = id_of(cgroup_of(current_task(), false), false);
    weight = draw_from_stream(totals, sample->cgroup_id, event, weight, start_ns);
  }
  if (weight != 0) {
    __u64 user_pc = read_stack(context, sample, with_kernel);
    if (!with_kernel && user_pc == 0) user_pc = read_stack(context, sample, true);
    const bool has_place = sample->stack.depth > 0 || sample->key.address == PMU_IN_GUEST;
    if (!has_place || !keep_sample(weight, user_pc)) __sync_fetch_and_add(&lost_samples, 1);
  }
  if (totals) {
    const __u64 spent_ns = bpf_ktime_get_ns() - start_ns;
    totals->ns += spent_ns < MAX_SAMPLE_NS ? spent_ns : MAX_SAMPLE_NS;
  }
  return 0;
}

// Takes an overflow of an event that was opened for the sampler alone.
static __always_inline int take_overflow(void* context, __u32 event) {
  __u64 period = overflow_period(context);
  if (event == clock_event && settings.clock_period_ns != 0) period = settings.clock_period_ns;
  struct pmu_sampler_stats* totals = continuous ? own_entry(&stats) : NULL;
  if (totals) {
    // Such an event of the continuous profile is the clock or a kind of fault.
    const __u32 cpu = bpf_get_smp_processor_id() % PMU_MAX_CPUS;
    const __u32 shift = event == clock_event ? 0 : settings.fault_duty_shift[cpu] % 8;
    totals->events[event] += period;
    if (ends_burst(&totals->overflows[event], &totals->burst_start_ns[event]) && shift == 0) {
      __u64 notice = event;
      bpf_ringbuf_output(&bursts, &notice, sizeof(notice), 0);
    }
    period <<= shift;
  }
  return period ? take_sample(context, event, period, true) : 0;
}

// The counting programs reach this one by a tail call, at an overflow of one of their counters.
SEC("perf_event")
int sample_counter(void* context) {
  const struct pmu_shared_overflow* shared = own_entry(&shared_overflow);
  struct pmu_sampler_stats* totals = own_entry(&stats);
  const __u64 period = overflow_period(context);
  if (!shared || !totals || period == 0) return 0;
  const __u64 event = event_of_counter[shared->counter % PMU_MAX_COUNTERS] % PMU_MAX_PROFILED;
  totals->overflows[event]++;
  return take_sample(context, event, period * shared->inverse_probability, true);
}

// Takes one in `shootdown_period` on average. The kernel's stack would always end in this hook, so
// it is taken only from a thread that has no user stack.
SEC("tp_btf/tlb_flush")
int BPF_PROG(sample_shootdown, int reason) {
  if (reason != TLB_REMOTE_SEND_IPI || bpf_get_prandom_u32() % shootdown_period != 0) return 0;
  return take_sample(ctx, 0, shootdown_period, false);
}

SEC("tp_btf/task_rename")
int BPF_PROG(notice_exec, struct task_struct* task) {
  follow_exec(task);
  return 0;
}

// Before Linux 5.15 a program cannot ask which event it was called for, so each event has its own
// program. Only those in use are loaded.
#define SAMPLE_EVENT(event)                                   \
  SEC("perf_event") int sample_event_##event(void* context) { \
    return take_overflow(context, event);                     \
  }
// clang-format off
SAMPLE_EVENT(0) SAMPLE_EVENT(1) SAMPLE_EVENT(2) SAMPLE_EVENT(3)
SAMPLE_EVENT(4) SAMPLE_EVENT(5) SAMPLE_EVENT(6) SAMPLE_EVENT(7)

// Charges what each CPU's counters have counted to the task that ran there.
//
// Each CPU remembers the owner of its work since the last charge. When the owner changes, the
// counters are read and the difference is added to the owner's row. Rows are written in two
// epochs by turns, so the exporter takes whole rows that nobody is writing.

#include "messages.bpf.h"
#include "target.bpf.h"

char LICENSE[] SEC("license") = "Dual MIT/GPL";

const volatile __u32 process_by = PMU_BY_COMM;
const volatile __u32 counter_count = 0;
const volatile __u64 leaders = 0;  // bit i: counter i leads a hardware group

// Owners whose row is a fixed one, by the low bits. No cgroup has such an id.
#define FIXED_OWNER (1ULL << 63)
#define IDLE_OWNER (FIXED_OWNER | PMU_ROW_IDLE)
#define TIMED_CHARGE_INTERVAL 61  // odd, so that both sides of a ping-pong are timed
#define TLB_REMOTE_SHOOTDOWN 1

struct cpu_state {
  struct pmu_row_key owner;
  __u64 owner_cgroup;
  __u32 owner_tgid;
  __u32 running_thread;
  __u8 watching;
  __u8 epoch;
  __u8 stale;  // the counters must be opened again
  __u8 busy;   // a program that runs with interrupts on is charging
  __u32 until_timed;
  __u64 last_timed_ns;
  __u64 switches;
  __u64 shootdowns;
  __u64 queue_switches;  // the scheduler's own count when the CPU was last flushed
  __u64 last[PMU_MAX_COLUMNS];
};

// Only its own CPU writes an entry.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct cpu_state);
} states SEC(".maps");

// Each CPU writes its own and the exporter reads them all.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct pmu_cpu_stats);
} stats SEC(".maps");

// The exporter writes it, at cpu * counter_count + counter. It keeps the events open.
struct {
  __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
  __uint(key_size, sizeof(__u32));
  __uint(value_size, sizeof(__u32));
} counters SEC(".maps");

// One table for each epoch, sized at load time. charge inserts and adds; the exporter deletes
// what it takes. When one is full, work goes to PMU_ROW_SPILLED.
struct row_table {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(key_size, sizeof(struct pmu_row_key));
  __uint(value_size, sizeof(__u64));
  __uint(max_entries, 1);
} rows0 SEC(".maps"), rows1 SEC(".maps");

// At epoch * PMU_FIXED_ROWS + kind. charge adds and the exporter zeroes. Never full.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(key_size, sizeof(__u32));
  __uint(value_size, sizeof(__u64));
  __uint(max_entries, 2 * PMU_FIXED_ROWS + 1);
} fixed_rows SEC(".maps");
#define FORGOTTEN_ROW (2 * PMU_FIXED_ROWS)  // nobody reads it

const volatile __u64 empty_row[PMU_MAX_COLUMNS] = {};

static __always_inline void* own_entry(void* map) {
  const __u32 zero = 0;
  return bpf_map_lookup_elem(map, &zero);
}

static __always_inline __u64* fixed_row(const struct cpu_state* state, __u32 kind) {
  const __u32 index = state->epoch * PMU_FIXED_ROWS + kind;
  return bpf_map_lookup_elem(&fixed_rows, &index);
}

static __always_inline __u64* keyed_row(void* table, struct cpu_state* state) {
  __u64* row = bpf_map_lookup_elem(table, &state->owner);
  if (row) return row;
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (!totals) return NULL;
  if (bpf_map_update_elem(table, &state->owner, (const void*)empty_row, BPF_NOEXIST)) {
    totals->spills++;
    return fixed_row(state, PMU_ROW_SPILLED);
  }
  totals->new_rows[state->epoch & 1]++;
  announce(state->owner_cgroup, state->owner.cgroup_id);
  row = bpf_map_lookup_elem(table, &state->owner);
  if (row) row[PMU_FIRST_PID] = state->owner_tgid;
  return row;
}

static __always_inline __u64* owner_row(struct cpu_state* state) {
  if (!state->watching) return fixed_row(state, PMU_ROW_UNWATCHED);
  if (state->owner.cgroup_id & FIXED_OWNER) return fixed_row(state, (__u32)state->owner.cgroup_id);
  return state->epoch ? keyed_row(&rows1, state) : keyed_row(&rows0, state);
}

static __always_inline void advance(__u64* row, __u64* last, __u64 reading) {
  *row += reading - *last;
  *last = reading;
}

// Adds everything since the last charge to a row, or drops it. Global, to be verified once.
__noinline int charge(__u64 now_ns, int forget) {
  struct cpu_state* state = own_entry(&states);
  if (!state) return 0;
  const __u32 forgotten = FORGOTTEN_ROW;
  __u64* row = forget ? bpf_map_lookup_elem(&fixed_rows, &forgotten) : owner_row(state);
  if (!row) return 0;

  __u64* last = state->last;
  advance(row + PMU_CPU_NS, last + PMU_CPU_NS, now_ns);
  advance(row + PMU_SWITCHES, last + PMU_SWITCHES, state->switches);
  advance(row + PMU_SHOOTDOWNS, last + PMU_SHOOTDOWNS, state->shootdowns);
  row += PMU_FIXED_COLUMNS;
  last += PMU_FIXED_COLUMNS;

  const __u32 first = state->owner.cpu * counter_count;
  for (__u32 i = 0; i < PMU_MAX_COUNTERS && i < counter_count; i++) {
    struct bpf_perf_event_value value;
    const bool leads = (leaders >> i) & 1;
    // A failed read means that this core type lacks the counter.
    if (!bpf_perf_event_read_value(&counters, first + i, &value, sizeof(value))) {
      advance(row, last, value.counter);
      if (leads) {
        advance(row + 1, last + 1, value.enabled);
        advance(row + 2, last + 2, value.running);
      }
    }
    row += leads ? 3 : 1;
    last += leads ? 3 : 1;
  }
  return 0;
}

struct identity {
  __u64 cgroup_id;
  __u64 comm[2];
  __u32 pid;
  __u32 tgid;
  struct cgroup* cgroup;
};

static __always_inline struct identity identify(struct task_struct* task, bool typed) {
  struct identity who = {.cgroup_id = IDLE_OWNER};
  const __u32 tgid = FIELD(typed, task, tgid);
  if (tgid == 0 || (target.kind != PMU_TARGET_ALL && !is_target(task))) return who;
  who.tgid = tgid;
  who.cgroup = cgroup_of(task, typed);
  who.cgroup_id = id_of(who.cgroup, typed);
  if (process_by == PMU_BY_NONE) return who;
  struct task_struct* leader = FIELD(typed, task, group_leader);
  if (typed) {
    who.comm[0] = ((__u64*)leader->comm)[0];
    who.comm[1] = ((__u64*)leader->comm)[1];
  } else {
    __u64 comm[2];
    bpf_probe_read_kernel(comm, sizeof(comm), leader->comm);
    who.comm[0] = comm[0];
    who.comm[1] = comm[1];
  }
  if (process_by == PMU_BY_PID) who.pid = tgid;
  return who;
}

static __always_inline void set_owner(struct cpu_state* state, struct identity who) {
  state->owner.cgroup_id = who.cgroup_id;
  state->owner.comm[0] = who.comm[0];
  state->owner.comm[1] = who.comm[1];
  state->owner.pid = who.pid;
  state->owner_tgid = who.tgid;
  state->owner_cgroup = (__u64)who.cgroup;
}

// The kernel does not deliver every switch: it skips a program that is already running, and some
// kernels keep chosen tasks from tracers. The work since then goes to the task that is found.
static __always_inline void catch_up(struct cpu_state* state, struct task_struct* task,
                                     bool typed) {
  const __u32 thread = FIELD(typed, task, pid);
  if (thread != state->running_thread) set_owner(state, identify(task, typed));
  state->running_thread = thread;
}

// Returns whether the CPU is watching.
static __always_inline bool count_call(struct cpu_state* state, struct pmu_cpu_stats* totals) {
  if (!state || !totals) return false;
  if (!state->watching) {
    totals->paused_calls++;
    return false;
  }
  totals->calls++;
  return true;
}

SEC("tp_btf/sched_switch")
int BPF_PROG(on_switch, bool preempt, struct task_struct* prev, struct task_struct* next) {
  struct cpu_state* state = own_entry(&states);
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (!count_call(state, totals)) return 0;
  state->switches++;
  if (state->busy) return 0;
  catch_up(state, prev, true);
  state->running_thread = next->pid;

  const struct identity who = identify(next, true);
  if (who.cgroup_id == state->owner.cgroup_id && who.comm[0] == state->owner.comm[0] &&
      who.comm[1] == state->owner.comm[1] && who.pid == state->owner.pid) {
    return 0;
  }

  const __u64 now_ns = bpf_ktime_get_ns();
  charge(now_ns, false);
  set_owner(state, who);
  totals->charges++;
  if (state->until_timed-- == 0) {
    state->until_timed = TIMED_CHARGE_INTERVAL - 1;
    // A hypervisor that takes the CPU away at this moment must not pass for a slow hook.
    const __u64 spent_ns = bpf_ktime_get_ns() - now_ns;
    const __u64 credible_ns = 4 * state->last_timed_ns + 2000;
    state->last_timed_ns = spent_ns < credible_ns ? spent_ns : credible_ns;
    totals->timed_ns += state->last_timed_ns;
    totals->timed_charges++;
  }
  return 0;
}

// Closes the running task's account, because its name or its cgroup is changing.
static __always_inline void change_owner(const char* new_comm) {
  struct cpu_state* state = own_entry(&states);
  if (!state || state->busy) return;
  state->busy = true;
  barrier();
  if (state->watching) {
    catch_up(state, current_task(), false);
    struct identity who = identify(current_task(), false);
    if (new_comm && process_by != PMU_BY_NONE && who.cgroup_id != IDLE_OWNER) {
      __u64 comm[2] = {};
      bpf_probe_read_kernel_str(comm, sizeof(comm), new_comm);
      who.comm[0] = comm[0];
      who.comm[1] = comm[1];
    }
    charge(bpf_ktime_get_ns(), false);
    set_owner(state, who);
  }
  barrier();
  state->busy = false;
}

// Fires before the name changes, for exec too.
SEC("tp_btf/task_rename")
int BPF_PROG(on_rename, struct task_struct* task, const char* comm) {
  if (task->pid != task->tgid || task->pid != (int)bpf_get_current_pid_tgid()) return 0;
  follow_exec(task);
  change_owner(comm);
  return 0;
}

// The moved threads may be running on other CPUs, which only the exporter can interrupt.
SEC("tp_btf/cgroup_attach_task")
int BPF_PROG(on_move, struct cgroup* cgroup, const char* path, struct task_struct* task) {
  if (id_of(cgroup_of(task, true), true) != id_of(cgroup, true)) return 0;  // another hierarchy
  const bool moves_itself = task->tgid == (int)(bpf_get_current_pid_tgid() >> 32);
  if (moves_itself) change_owner(NULL);
  if (!moves_itself || task->signal->nr_threads > 1) request_flush();
  return 0;
}

// Going offline ends a CPU's counters for good. The steps that matter run on that CPU itself.
SEC("tp_btf/cpuhp_exit")
int BPF_PROG(on_hotplug, unsigned int cpu) {
  struct cpu_state* state = own_entry(&states);
  if (!state || cpu != bpf_get_smp_processor_id()) return 0;
  state->stale = true;
  request_flush();
  return 0;
}

SEC("tp_btf/tlb_flush")
int BPF_PROG(on_tlb_flush, int reason) {
  struct cpu_state* state = own_entry(&states);
  struct pmu_cpu_stats* totals = own_entry(&stats);
  if (!count_call(state, totals)) return 0;
  if (reason == TLB_REMOTE_SHOOTDOWN) state->shootdowns++;
  return 0;
}

// The scheduler counts switches itself, also while the hook is detached. The way to its count
// exists with CONFIG_FAIR_GROUP_SCHED.
static __always_inline __u64 queue_switches(void) {
  struct task_struct* task = current_task();
  if (!bpf_core_field_exists(task->se.cfs_rq)) return 0;
  return BPF_CORE_READ(task, se.cfs_rq, rq, nr_switches);
}

// Never attached: the exporter runs it on each CPU.
SEC("raw_tp")
int flush(struct bpf_raw_tracepoint_args* context) {
  const __u64 flags = context->args[0];
  struct cpu_state* state = own_entry(&states);
  if (!state || state->busy) return PMU_FLUSH_BUSY;
  state->owner.cpu = bpf_get_smp_processor_id();

  const __u64 switches = queue_switches();
  if (!state->watching) state->switches += switches - state->queue_switches;
  state->queue_switches = switches;

  catch_up(state, current_task(), false);
  const bool forget = flags & PMU_FLUSH_FORGET;
  const __u32 edge = flags & PMU_FLUSH_EDGE ? PMU_PID_EDGE : 0;
  state->owner.pid |= edge;
  // Time that a paused CPU spent offline is nobody's work.
  charge(bpf_ktime_get_ns(), forget || (state->stale && !state->watching));
  if (flags & PMU_FLUSH_RENEW) state->stale = false;
  set_owner(state, identify(current_task(), false));
  state->owner.pid |= edge;
  state->epoch = flags & PMU_FLUSH_EPOCH;
  state->watching = (flags & PMU_FLUSH_WATCH) != 0;
  return state->stale ? PMU_FLUSH_STALE : PMU_FLUSHED;
}

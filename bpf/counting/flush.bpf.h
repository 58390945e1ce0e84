// Charges a CPU's counters between two context switches: when the running task changes its name or
// its cgroup, and when user space asks for a flush.
#pragma once

#include "bpf/counting/time_slices.bpf.h"

// Charges or drops all that was counted up to this moment. `task` is the running task.
static __always_inline void charge_until_now(struct cpu_state* state, struct task_struct* task,
                                             bool drop) {
  if (has_target()) split_slice(state, task);
  if (state->mode == PMU_EXACT) check_running_task(state, task, false);
  state->running_task = (__u64)task;
  if (has_target()) charge_slices(drop);
  charge(ALL_COUNTERS, drop);
}

// Charges the running task and sets its new owner, because its cgroup has changed or its name is
// about to. If `renames` is set, name0 and name1 hold the new name.
__noinline int change_owner(int renames, __u64 name0, __u64 name1) {
  struct cpu_state* state = own_entry(&states);
  if (!state || state->busy) return 0;
  state->busy = true;
  barrier();
  if (state->mode == PMU_EXACT) {
    struct task_struct* task = current_task();
    charge_until_now(state, task, false);
    struct identity who = identify(task, false);
    const struct comm name = {{name0, name1}};
    if (renames && process_by != PMU_BY_NONE && BPF_CORE_READ(task, group_leader) == task) {
      who.comm = name;
    }
    if (renames && splits_threads) who.label_id = thread_label_id(program_of(task, false), name);
    set_owner(state, task, who);
  }
  barrier();
  state->busy = false;
  return 0;
}

// Counts the switches that the kernel did not deliver to the hook, by comparing the hook's calls
// with the scheduler's own count. Time in which the hook was detached is left out.
static __always_inline void count_missed(struct cpu_state* state, struct pmu_cpu_stats* totals) {
  struct rq* queue = own_queue();
  __u64* known_queue = bpf_map_lookup_elem(&queues, &state->owner.cpu);
  if (!queue || !known_queue) return;
  *known_queue = (__u64)queue;
  const __u64 unseen = BPF_CORE_READ(queue, nr_switches) - totals->hooks[PMU_HOOK_SWITCH].calls;
  if (state->hooked) totals->missed_switches += unseen - state->unseen_switches;
  state->unseen_switches = unseen;
}

// A flush charges the running task, and then applies the mode and the epoch that user space wants.
// The program is never attached. User space runs it on each CPU with BPF_F_TEST_RUN_ON_CPU, which
// is why Linux 5.10 is the oldest supported kernel. Its arguments are a pmu_flush.
SEC("raw_tp")
int flush(struct bpf_raw_tracepoint_args* context) {
  const struct pmu_flush asked = {context->args[0], context->args[1], context->args[2],
                                  context->args[3]};
  struct cpu_state* state = own_entry(&states);
  struct pmu_cpu_stats* totals = own_entry(&stats);
  // A flush comes as an interrupt, perhaps in the middle of a charge. User space then tries again.
  if (!state || !totals || state->busy) return PMU_FLUSH_BUSY;
  state->busy = true;
  barrier();
  state->owner.cpu = bpf_get_smp_processor_id();
  count_missed(state, totals);
  state->hooked = (asked.flags & PMU_FLUSH_HOOKED) != 0;

  // Charge the unfinished time slice. A CPU that stays in sampled mode skips this, and leaves the
  // rest of each period to its overflow. When sampling ends, that rest goes to the owner of the
  // last sample, because the running task is too often pmuscope itself.
  struct task_struct* task = current_task();
  if (state->mode != PMU_SAMPLED || asked.mode != PMU_SAMPLED) {
    charge_until_now(state, task, state->mode == PMU_PAUSED || asked.flags & PMU_FLUSH_FORGET);
    set_owner(state, task, identify(task, false));
  }
  // Apply the new settings. From here on, this CPU does not write the old epoch's rows.
  if (asked.flags & PMU_FLUSH_RENEW) state->stale = false;
  state->epoch = epoch & 1;
  state->mode = asked.mode;
  state->absent = asked.absent;
  state->no_interrupt = asked.no_interrupt;
  barrier();
  state->busy = false;
  return state->stale ? PMU_FLUSH_STALE : PMU_FLUSHED;
}

// Returns the low 32 bits of the scheduler's count of a CPU's switches, without interrupting that
// CPU. The program is never attached; user space runs it.
SEC("raw_tp")
int read_switches(struct bpf_raw_tracepoint_args* context) {
  const __u32 cpu = context->args[0];
  struct rq** queue = bpf_map_lookup_elem(&queues, &cpu);
  struct rq* address = queue ? *queue : NULL;
  return address ? BPF_CORE_READ(address, nr_switches) : 0;
}

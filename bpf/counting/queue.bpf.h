// Finds out who makes whom wait. A timer on each CPU notes the cgroup that is running and those of
// the tasks that wait behind it, so nothing is added to a switch or a wake-up.
#pragma once

#include "bpf/counting/program.bpf.h"

const volatile bool watches_queues = false;

// The exporter reads it four times a second. A sighting that does not fit is dropped.
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1);  // set at load time
} sightings SEC(".maps");

// A look stands for the time since the last one, unless the timer was held up for longer.
#define MAX_LOOK_NS (500 * 1000 * 1000)

// What waiter_at gives for a task that has no cgroup to note.
#define NOT_IN_COUNT 0  // the scheduler does not count it as running either
#define NOT_WAITING PMU_YIELDS

static __always_inline bool yields(struct task_struct* task) {
  const __u32 policy = BPF_CORE_READ(task, policy);
  if (policy == SCHED_BATCH || policy == SCHED_IDLE ||
      BPF_CORE_READ(task, static_prio) > DEFAULT_PRIO) {
    return true;
  }
  struct task_group* group = BPF_CORE_READ(task, sched_task_group);
  if (!bpf_core_field_exists(group->idle)) return false;  // before Linux 5.15
  for (int level = 0; group && level < MAX_GROUP_DEPTH; level++) {
    if (BPF_CORE_READ(group, idle) > 0) return true;
    group = BPF_CORE_READ(group, parent);
  }
  return false;
}

// The cgroup of the task at a node of the queue's list, with PMU_YIELDS. Global, to be verified
// once.
__noinline __u64 waiter_at(__u64 node) {
  struct task_struct* task = NULL;
  task = (struct task_struct*)(node - bpf_core_field_offset(task->se.group_node));
  if (task == current_task()) return NOT_IN_COUNT;
  // Before Linux 6.18, a task that its quota holds stays on the list.
  struct cfs_rq* queue = BPF_CORE_READ(task, se.cfs_rq);
  if (bpf_core_field_exists(queue->throttle_count) && BPF_CORE_READ(queue, throttle_count) > 0) {
    return NOT_IN_COUNT;
  }
  // From Linux 6.12, so does one that has gone to sleep with more than its share behind it.
  if (bpf_core_field_exists(task->se.sched_delayed) && BPF_CORE_READ(task, se.sched_delayed)) {
    return NOT_WAITING;
  }
  return id_of(cgroup_of(task, false), false) | (yields(task) ? PMU_YIELDS : 0);
}

// The verifier would follow a branch both ways for each task. The barrier keeps the compiler from
// making one.
static __always_inline __u64 is_not_zero(__u64 value) {
  __u64 negated = -value;
  barrier_var(negated);
  return (value | negated) >> 63;
}

// Walks in from both ends of the list: those that ran last are at its head, and the starved at its
// tail. In a longer queue each task that is seen stands for several. Other CPUs may change the
// list meanwhile; a bad pointer reads as zeros, and gives no cgroup that the exporter knows.
static __always_inline void look_at_queue(struct rq* queue, __u64 others, __u64 ns) {
  struct pmu_sighting* sighting = bpf_ringbuf_reserve(&sightings, sizeof(*sighting), 0);
  if (!sighting) return;
  __builtin_memset(sighting, 0, sizeof(*sighting));
  struct list_head* front = &queue->cfs_tasks;
  struct list_head* back = front;
  bool saw_all = false;
  __u64 counted = 0;
  for (int i = 0; i < PMU_SEEN_WAITERS; i++) {
    struct list_head* node;
    if (i % 2 == 0) {
      node = front = BPF_CORE_READ(front, next);
    } else {
      node = back = BPF_CORE_READ(back, prev);
    }
    saw_all = front == back;
    if (saw_all) break;
    const __u64 waiter = waiter_at((__u64)node);
    sighting->waiters[i] = waiter;
    counted += is_not_zero(waiter);
  }
  sighting->running = id_of(cgroup_of(current_task(), false), false);
  sighting->ns = saw_all || counted == 0 || counted > others ? ns : ns * others / counted;
  bpf_ringbuf_submit(sighting, BPF_RB_NO_WAKEUP);
}

SEC("perf_event")
int on_queue_timer(void* context) {
  struct pmu_cpu_stats* totals = count_call(PMU_HOOK_QUEUE);
  if (!totals) return 0;
  const __u64 start_ns = start_timing(&totals->hooks[PMU_HOOK_QUEUE], 1);
  const __u64 ns = start_ns - totals->last_look_ns;
  totals->last_look_ns = start_ns;
  // A task that waits for an idle CPU to wake has no neighbour to blame.
  if ((__u32)bpf_get_current_pid_tgid() == 0) return 0;

  read_unread_program();
  struct rq* queue = own_queue();
  if (watches_queues && queue && bpf_core_field_exists(queue->cfs_tasks) && ns <= MAX_LOOK_NS) {
    const __u32 running = BPF_CORE_READ(queue, nr_running);
    if (running > 1) {
      totals->looks_with_waiters++;
      look_at_queue(queue, running - 1, ns);
    }
  }
  end_timing(&totals->hooks[PMU_HOOK_QUEUE], 1, start_ns);
  return 0;
}

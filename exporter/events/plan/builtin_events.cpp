#include "events/plan/builtin_events.h"

#include <linux/perf_event.h>

#include <algorithm>

#include "bpf/abi.h"
#include "events/plan/stem.h"

namespace pmuscope {

const std::vector<BuiltinEvent>& builtin_events() {
  static const std::vector<BuiltinEvent> all = {
      // The scheduler's run time includes wake-ups and excludes stolen time. The hook that `stat`
      // uses reads the same clock as perf does.
      {.name = "task-clock",
       .aliases = {"cpu-clock"},
       .stem = "cpu_seconds",
       .title = "CPU time",
       .always_on = true,
       .is_time = true,
       .thread_counts = {ThreadCount::kRuntime},
       .hook = HookCount{PMU_CLOCK_NS, {"software", "hook:clock"}, "always on"},
       .perf_config = PERF_COUNT_SW_TASK_CLOCK,
       .sampled_as = SoftwareEvent{"cpu-clock", PERF_COUNT_SW_CPU_CLOCK}},

      {.name = "context-switches",
       .aliases = {"cs"},
       .stem = "context_switches",
       .always_on = true,
       .thread_counts = {ThreadCount::kSwitches},
       .hook = HookCount{PMU_SEEN_SWITCHES, {"software", "hook:sched_switch"}, "always on"},
       .perf_config = PERF_COUNT_SW_CONTEXT_SWITCHES},

      // The kernel adds a wait when the thread gets a CPU or leaves the run queue, so a wait shows
      // only once it has ended.
      {.name = "runqueue-wait",
       .stem = std::string(kWaitStem),
       .title = "Run-queue wait",
       .always_on = true,
       .is_time = true,
       .thread_counts = {ThreadCount::kWait},
       .needs = KernelFeature{KernelFeature::kFile, "/proc/self/schedstat",
                              "this kernel was built without CONFIG_SCHED_INFO; use another"}},

      {.name = "preemptions",
       .stem = "preemptions",
       .by_process = false,
       .thread_counts = {ThreadCount::kPreemptions}},

      // Most kernels account a whole timer tick to the mode in which the tick finds a thread.
      {.name = "system-time",
       .aliases = {"system_time"},
       .stem = "system_seconds",
       .title = "Kernel-mode CPU time",
       .by_process = false,
       .is_time = true,
       .thread_counts = {ThreadCount::kSystemTime}},

      // The program on_tlb_flush counts these. perf has no such event, so `check --verify` has
      // nothing to compare the count with.
      {.name = "tlb-shootdowns",
       .stem = "tlb_shootdowns",
       .hook = HookCount{.column = PMU_SHOOTDOWNS,
                         .origin = {"tracepoint", "tlb:tlb_flush"},
                         .description = "the tlb_flush tracepoint",
                         .can_sample = true},
       .needs = KernelFeature{KernelFeature::kX86Tracepoint, "tlb_flush",
                              "only x86 kernels have the tlb_flush tracepoint"}},

      // Unlike perf's counters, a thread's own counts include the faults of MAP_POPULATE and mlock.
      {.name = "page-faults",
       .aliases = {"faults"},
       .stem = "page_faults",
       .thread_counts = {ThreadCount::kMinorFaults, ThreadCount::kMajorFaults},
       .perf_config = PERF_COUNT_SW_PAGE_FAULTS},

      {.name = "minor-faults",
       .stem = "minor_faults",
       .thread_counts = {ThreadCount::kMinorFaults},
       .perf_config = PERF_COUNT_SW_PAGE_FAULTS_MIN},

      {.name = "major-faults",
       .stem = "major_faults",
       .thread_counts = {ThreadCount::kMajorFaults},
       .perf_config = PERF_COUNT_SW_PAGE_FAULTS_MAJ},

      {.name = "cpu-migrations",
       .aliases = {"migrations"},
       .stem = "cpu_migrations",
       .thread_counts = {ThreadCount::kMigrations},
       .perf_config = PERF_COUNT_SW_CPU_MIGRATIONS},
  };
  return all;
}

const BuiltinEvent* builtin_with_stem(std::string_view stem) {
  const auto found = std::ranges::find(builtin_events(), stem, &BuiltinEvent::stem);
  return found == builtin_events().end() ? nullptr : &*found;
}

}  // namespace pmuscope

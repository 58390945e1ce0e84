#pragma once

#include <linux/perf_event.h>

#include "bpf/abi.h"
#include "events/plan/source.h"

namespace pmuscope {

// The scheduler's time has wake-ups in it and leaves stolen time out; the hook's clock is perf's.
inline Source cpu_time_source() {
  return {.name = "task-clock",
          .aliases = {"cpu-clock"},
          .stem = "cpu_seconds",
          .title = "CPU time",
          .always_on = true,
          .is_time = true,
          .thread_counts = {ThreadCount::kRuntime},
          .hook = HookCount{PMU_CLOCK_NS, {"software", "hook:clock"}, "always on"},
          .perf_config = PERF_COUNT_SW_TASK_CLOCK,
          .sampled_as = SoftwareEvent{"cpu-clock", PERF_COUNT_SW_CPU_CLOCK}};
}

// Most kernels book a whole tick to the mode that it finds a thread in.
inline Source system_time_source() {
  return {.name = "system-time",
          .aliases = {"system_time"},
          .stem = "system_seconds",
          .title = "Kernel-mode CPU time",
          .by_process = false,
          .is_time = true,
          .thread_counts = {ThreadCount::kSystemTime}};
}

}  // namespace pmuscope

#pragma once

#include <linux/perf_event.h>

#include "bpf/abi.h"
#include "events/plan/source.h"

namespace pmuscope {

inline Source switches_source() {
  return {.name = "context-switches",
          .aliases = {"cs"},
          .stem = "context_switches",
          .always_on = true,
          .thread_counts = {ThreadCount::kSwitches},
          .hook = HookCount{PMU_SEEN_SWITCHES, {"software", "hook:sched_switch"}, "always on"},
          .perf_config = PERF_COUNT_SW_CONTEXT_SWITCHES};
}

}  // namespace pmuscope

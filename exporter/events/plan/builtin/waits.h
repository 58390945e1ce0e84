#pragma once

#include "events/plan/source.h"
#include "events/plan/stem.h"

namespace pmuscope {

// It grows when a thread gets its CPU or leaves the queue, so a wait in progress is late.
inline Source runqueue_wait_source() {
  return {.name = "runqueue-wait",
          .stem = std::string(kWaitStem),
          .title = "Run-queue wait",
          .always_on = true,
          .is_time = true,
          .thread_counts = {ThreadCount::kWait},
          .needs = KernelFeature{KernelFeature::kFile, "/proc/self/schedstat",
                                 "this kernel was built without CONFIG_SCHED_INFO; use another"}};
}

inline Source preemptions_source() {
  return {.name = "preemptions",
          .stem = "preemptions",
          .by_process = false,
          .thread_counts = {ThreadCount::kPreemptions}};
}

}  // namespace pmuscope

#pragma once

#include <linux/perf_event.h>

#include "events/plan/source.h"

namespace pmuscope {

// Unlike perf's counters, a thread's counts have the faults that MAP_POPULATE and mlock take.
inline Source page_faults_source() {
  return {.name = "page-faults",
          .aliases = {"faults"},
          .stem = "page_faults",
          .thread_counts = {ThreadCount::kMinorFaults, ThreadCount::kMajorFaults},
          .perf_config = PERF_COUNT_SW_PAGE_FAULTS};
}

inline Source minor_faults_source() {
  return {.name = "minor-faults",
          .stem = "minor_faults",
          .thread_counts = {ThreadCount::kMinorFaults},
          .perf_config = PERF_COUNT_SW_PAGE_FAULTS_MIN};
}

inline Source major_faults_source() {
  return {.name = "major-faults",
          .stem = "major_faults",
          .thread_counts = {ThreadCount::kMajorFaults},
          .perf_config = PERF_COUNT_SW_PAGE_FAULTS_MAJ};
}

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/duration.h"
#include "ledger/snapshot.h"
#include "workload/memory.h"

namespace pmuscope {

// Everything counted from the engine's start to one moment. Totals are in the order of
// Plan::events and Plan::groups, and CPU time is in nanoseconds.
struct Report {
  Snapshot snapshot;
  std::map<std::string, CgroupMemory> memory;  // by cgroup path
  uint64_t kernel_overflows = 0;
  uint64_t unfollowed_children = 0;  // of a target, because there were too many at once
  double overhead_seconds = 0;
  double exact_seconds = 0;
  size_t cpus = 0;
  Time time{};
  Duration collect_duration{};
};

}  // namespace pmuscope

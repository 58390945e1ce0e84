#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "counting/ledger/function_totals.h"
#include "counting/ledger/snapshot.h"
#include "workloads/cgroups/cgroup_stats.h"
#include "workloads/huge_page_facts.h"

namespace pmuscope {

// Everything counted from the engine's start to one moment. Totals are in the order of
// Plan::events and Plan::groups, and CPU time is in nanoseconds.
struct Report {
  Snapshot snapshot;
  std::map<std::string, CgroupStatValues> cgroup_stats;  // by cgroup path
  std::optional<HugePageHost> huge_pages;
  std::optional<ProfileTotals> profile;
  uint64_t lost_profile_samples = 0;
  uint64_t kernel_overflows = 0;
  uint64_t thread_overflows = 0;
  uint64_t missed_switches = 0;
  // With a target, by event: what its threads' own counts have beyond the time slices that the
  // hook saw. Only a difference between two reports with missed switches between them has meaning.
  std::vector<double> unseen;
  uint64_t unfollowed = 0;  // of a target: too many children at once, or too deep a cgroup
  double overhead_seconds = 0;
  double exact_seconds = 0;
  std::vector<double> sampling_periods;  // by event: the longest on any CPU; 0 if none samples it
  std::vector<bool> closed_events;       // by event: a tracepoint that was over the budget
  size_t cpus = 0;
  bool holds_hardware = true;  // false while the hardware counters are released
  std::chrono::steady_clock::time_point time{};
  std::chrono::nanoseconds collect_duration{};

  bool is_closed(size_t event) const {
    return event < closed_events.size() && closed_events[event];
  }
};

// What the node, or the target, did between two reports.
Totals growth_between(const Report& before, const Report& after);

}  // namespace pmuscope

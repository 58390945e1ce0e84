#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "counting/ledger/snapshot.h"

namespace pmuscope {

// Everything counted from the engine's start to one moment. Totals are in the order of
// Plan::events and Plan::groups, and CPU time is in nanoseconds.
struct Report {
  Snapshot snapshot;
  uint64_t kernel_overflows = 0;
  uint64_t thread_overflows = 0;
  uint64_t missed_switches = 0;
  // With a target, for each event: how far the threads' own counts exceed what the switch hook saw.
  // Only the growth between two reports is meaningful, and only if switches were missed meanwhile.
  std::vector<double> unseen;
  uint64_t unfollowed = 0;  // a target's tasks left out: too many, or in too deep a cgroup
  double overhead_seconds = 0;
  double exact_seconds = 0;
  std::vector<double> sampling_periods;  // by event: the longest on any CPU; 0 if none samples it
  std::vector<bool> closed_events;       // by event: the budget has closed its tracepoint
  size_t cpus = 0;
  bool holds_hardware = true;  // false while the hardware counters are released
  std::chrono::steady_clock::time_point time{};

  bool is_closed(size_t event) const {
    return event < closed_events.size() && closed_events[event];
  }
};

// What the node, or the target, did between two reports.
Totals growth_between(const Report& before, const Report& after);

}  // namespace pmuscope

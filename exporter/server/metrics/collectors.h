#pragma once

#include <algorithm>

#include "base/duration.h"
#include "server/metrics/exposition.h"
#include "server/metrics/family_writer.h"

// A collector writes a few metric families that belong together. Each is one file, and
// exposition.cpp lists them. It reads only what is collected, since it may be called twice.
namespace pmuscope {

// All that one scrape shows.
struct Collected {
  const NodeFacts& node;
  const Plan& plan;
  const Report& report;
  const OwnProcess& process;

  // An event that the user has given the stem of another family keeps the name.
  bool has_event(std::string_view stem) const {
    return std::ranges::count(plan.events, stem, &PlannedEvent::stem) > 0;
  }
};

// For counts that the kernel began before the exporter did. It is the same at each call.
inline double unix_seconds_at_boot() {
  static const double boot = unix_seconds_at(Time());
  return boot;
}

using Collector = void(const Collected& collected, FamilyWriter& out);

Collector write_event_counts, write_coverage, write_delays, write_functions, write_profile_health,
    write_cgroup_stats, write_cgroup_info, write_event_info, write_node_info, write_huge_pages,
    write_counting_health, write_own_process;

}  // namespace pmuscope

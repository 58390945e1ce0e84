#pragma once

#include "metrics/exposition.h"
#include "metrics/family_writer.h"

// A collector writes a few metric families that belong together. Each is one file, and
// exposition.cpp lists them. It reads only what is collected, since it may be called twice.
namespace pmuscope {

// All that one scrape shows.
struct Collected {
  const NodeFacts& node;
  const Plan& plan;
  const Report& report;
  const OwnProcess& process;
};

using Collector = void(const Collected& collected, FamilyWriter& out);

Collector write_event_counts, write_coverage, write_delays, write_functions, write_profile_health,
    write_cgroup_stats, write_cgroup_info, write_event_info, write_node_info, write_counting_health,
    write_own_process;

}  // namespace pmuscope

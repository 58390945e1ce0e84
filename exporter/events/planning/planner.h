#pragma once

#include <string>

#include "events/names/machine.h"
#include "events/perf/trial.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Resolves the list for this host and tries it on the given CPUs, touching no others.
// Throws UsageError if the list is malformed, names an unknown event or gives one stem twice.
// Throws Error if perf_event_open is denied.
Plan plan_events(const std::string& list, const HostPaths& paths, const CpuList& cpus);

// plan_events for any machine.
Plan plan_for_machine(const std::string& list, const Machine& machine, Trials& trials);

}  // namespace pmuscope

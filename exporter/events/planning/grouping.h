#pragma once

#include <vector>

#include "events/names/resolve.h"
#include "events/perf/trial.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Gives screened events their counters and groups. Hardware events share one group if it runs.
// If not, they are split no further than needed, and the kernel rotates the groups.
// Throws UsageError past kMaxCounters.
Plan arrange_events(const std::vector<ResolvedEvent>& events, Trials& trials);

// What one PMU is given: its groups, each with its leader first.
std::vector<std::vector<Encoding>> groups_on(const Plan& plan, const std::string& pmu);

// The members of all those groups, in order.
std::vector<Encoding> counters_on(const Plan& plan, const std::string& pmu);

// The PMUs on which the plan's groups do not fit at once.
std::vector<Rotation> find_rotations(const Plan& plan, const Machine& machine, Trials& trials);

}  // namespace pmuscope

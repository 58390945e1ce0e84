#pragma once

#include <vector>

#include "events/names/resolve.h"
#include "events/perf/trial.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Assigns counters and groups to the screened events. All hardware events share one group if the
// PMU can run it. Otherwise they are split no further than needed, and the kernel multiplexes the
// groups. Throws UsageError if more than kMaxCounters are needed.
Plan arrange_events(const std::vector<ResolvedEvent>& events, Trials& trials);

// What one PMU is given: its groups, each with its leader first.
std::vector<std::vector<Encoding>> groups_on(const Plan& plan, const std::string& pmu);

// The members of all those groups, in order.
std::vector<Encoding> counters_on(const Plan& plan, const std::string& pmu);

// The PMUs on which the plan's groups do not fit at once.
std::vector<Rotation> find_rotations(const Plan& plan, const Machine& machine, Trials& trials);

}  // namespace pmuscope

#pragma once

#include <string>
#include <vector>

#include "events/plan/plan.h"
#include "events/plan/profiled_event.h"

namespace pmuscope {

// The events of a list of names or stems, of those that the plan counts. An empty list means CPU
// time, page faults and TLB walks. One that this host lacks is left out. Throws UsageError.
std::vector<ProfiledEvent> choose_profiled_events(const std::string& list, const Plan& plan);

}  // namespace pmuscope

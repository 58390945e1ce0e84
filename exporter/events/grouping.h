#pragma once

#include <vector>

#include "events/plan.h"
#include "events/resolve.h"
#include "events/trial.h"

namespace pmuscope {

// Gives screened events their counters and groups. Hardware events share one group if it runs.
// If not, they are split no further than needed, and the kernel rotates the groups.
// Throws UsageError past kMaxCounters.
Plan arrange_events(const std::vector<ResolvedEvent>& events, Trials& trials);

}  // namespace pmuscope

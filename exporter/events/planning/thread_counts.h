#pragma once

#include <vector>

#include "events/plan/plan.h"

namespace pmuscope {

// The kernel's per-thread counts whose sum stands for the event. Empty if the event needs a perf
// counter, as an event with a modifier or in raw form does.
std::vector<ThreadCount> thread_counts_for(const PlannedEvent& event);

// Makes the event use its per-thread counts in place of counters, if it has any.
void take_from_thread_counts(PlannedEvent& event);

// Applies take_from_thread_counts() to every event, and drops the counters that become unused.
Plan with_thread_counts(Plan plan);

}  // namespace pmuscope

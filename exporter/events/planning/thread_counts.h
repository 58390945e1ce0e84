#pragma once

#include <vector>

#include "events/plan/plan.h"

namespace pmuscope {

// The kernel's counts for each thread whose sum is nearest in meaning to the event. None for an
// event that only a counter knows, as one with a modifier or in raw form.
std::vector<ThreadCount> thread_counts_for(const PlannedEvent& event);

// Does nothing to an event that has none.
void take_from_thread_counts(PlannedEvent& event);

// Takes every event that it can from those counts, and drops the counters that are then unused.
Plan with_thread_counts(Plan plan);

}  // namespace pmuscope

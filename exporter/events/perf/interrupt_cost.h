#pragma once

#include "base/file.h"
#include "events/plan/plan.h"

namespace pmuscope {

// What one interrupt of the plan's counters, or of a timer, takes from the task that it stops:
// under a microsecond on some hosts, and tens of them under a hypervisor. It takes a few
// milliseconds, and a free hardware counter if the plan uses any.
double measure_interrupt_seconds(const Plan& plan, const HostPaths& paths);

}  // namespace pmuscope

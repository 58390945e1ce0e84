#pragma once

#include "base/file.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Measures the time that one counter overflow or timer interrupt takes from the running task: under
// a microsecond on some hosts, and tens of microseconds under a hypervisor. Measuring takes a few
// milliseconds, and needs a free hardware counter if the plan uses any.
double measure_interrupt_seconds(const Plan& plan, const HostPaths& paths);

}  // namespace pmuscope
